"""Settings come from the environment; docs/configuration.md lists them."""

import os
from datetime import timedelta
from pathlib import Path
from typing import Any

import environ
from corsheaders.defaults import default_headers

import project.celery  # noqa: F401 - whatever loads Django then hands its work to this Celery app
from apps.core import limits
from project.installation.broker_url import read_broker_url
from project.installation.environment import Address, Hosts, setting
from project.installation.home import Home, cache_folder

env = environ.Env()
home = Home.from_environment()

# A wheel carries templates/ and static/ inside this package; a checkout has them beside it.
_PACKAGE = Path(__file__).resolve().parent
ASSETS_DIR = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

SECRET_KEY = env.str("TEAMLORE_SECRET_KEY", "") or home.secret_key()
DEBUG = env.bool("TEAMLORE_DEBUG", False)
# Loopback is always there, for health checks.
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *map(str.strip, env.list("TEAMLORE_ALLOWED_HOSTS", default=[]))]

TEAMLORE_EMBEDDER = env.str("TEAMLORE_EMBEDDER", "") or "local"
TEAMLORE_POOLING = env.str("TEAMLORE_POOLING", "")
TEAMLORE_QUERY_PREFIX = env.str("TEAMLORE_QUERY_PREFIX", "")
TEAMLORE_PASSAGE_PREFIX = env.str("TEAMLORE_PASSAGE_PREFIX", "")
TEAMLORE_LLM = env.str("TEAMLORE_LLM", "")
TEAMLORE_LLM_TIERS = env.dict("TEAMLORE_LLM_TIERS", default={})
TEAMLORE_LLM_TIMEOUT = env.float("TEAMLORE_LLM_TIMEOUT", 60)
TEAMLORE_LLM_OUTPUT_TOKENS = setting("TEAMLORE_LLM_OUTPUT_TOKENS", int, 16_000)
TEAMLORE_HOSTED_INPUTS = setting("TEAMLORE_HOSTED_INPUTS", int, 0)
TEAMLORE_HOSTED_WINDOW = setting("TEAMLORE_HOSTED_WINDOW", int, 2000)
TEAMLORE_CONTEXT_FLOOR = env.float("TEAMLORE_CONTEXT_FLOOR") if env.str("TEAMLORE_CONTEXT_FLOOR", "") else None
TEAMLORE_RATE_LIMIT = setting("TEAMLORE_RATE_LIMIT", int, 20_000)
TEAMLORE_STATEMENT_SECONDS = env.float("TEAMLORE_STATEMENT_SECONDS", 60)
TEAMLORE_METRICS_TOKEN = env.str("TEAMLORE_METRICS_TOKEN", "")
TEAMLORE_WEBHOOK_HOSTS = setting("TEAMLORE_WEBHOOK_HOSTS", Hosts, "").replace(",", " ").split()
_SERVED_AT = home.read_client_settings().get("url", "http://127.0.0.1:8000")
TEAMLORE_PUBLIC_URL = setting("TEAMLORE_PUBLIC_URL", Address, _SERVED_AT).rstrip("/")
TEAMLORE_BACKUP_FOLDER = env.str("TEAMLORE_BACKUP_FOLDER", "")
TEAMLORE_BACKUP_HOURS = setting("TEAMLORE_BACKUP_HOURS", float, 24)
TEAMLORE_BACKUPS_KEPT = setting("TEAMLORE_BACKUPS_KEPT", int, 7)
_CORES = min(os.cpu_count() or 1, 4)
TEAMLORE_WEB_WORKERS = setting("TEAMLORE_WEB_WORKERS", int, _CORES)
TEAMLORE_WEB_THREADS = setting("TEAMLORE_WEB_THREADS", int, 8)
TEAMLORE_WORKERS = setting("TEAMLORE_WORKERS", int, _CORES + 1)  # The extra one is kept for single writes.

if env.bool("TEAMLORE_HTTPS", False):  # Behind a proxy that ends TLS.
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$", "^metrics$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    AXES_CLIENT_IP_CALLABLE = "project.web.proxy.client_address"

INSTALLED_APPS = [
    "django.contrib.admin.apps.SimpleAdminConfig",  # apps.backoffice registers its models when the routes load.
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "corsheaders",
    "ninja",
    "oauth2_provider",
    "apps.core",
    "apps.teams",
    "apps.providers",
    "apps.index",
    "apps.memories",
    "apps.semantic",
    "apps.feedback",
    "apps.documents",
    "apps.graph",
    "apps.context",
    "apps.runs",
    "apps.learning",
    "apps.insights",
    "apps.upkeep",
    "apps.notifications",
    "apps.oauth",
    "apps.graphql_api",
    "apps.browser",
]

MIDDLEWARE = [
    "apps.core.request_ids.request_id_middleware",
    "project.monitoring.logs.observing_middleware",
    "project.web.sizes.json_size_middleware",
    "apps.teams.time_zones.time_zone_middleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "apps.browser.headers.content_security_middleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "project.web.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["apps.browser.templatetags.browser", "django.templatetags.static"],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
WHITENOISE_USE_FINDERS = True  # So there is no collectstatic step.

DATA_UPLOAD_MAX_MEMORY_SIZE = limits.REQUEST_BYTES
CORS_ALLOWED_ORIGINS = [origin.strip().rstrip("/") for origin in env.list("TEAMLORE_CORS_ORIGINS", default=[])]
CORS_URLS_REGEX = r"^/(graphql/?$|mcp/?$|api/|oauth/(token|revoke|register)|\.well-known/)"
CORS_ALLOW_HEADERS = [
    *default_headers,
    "mcp-protocol-version",
    "mcp-method",
    "mcp-name",
    "teamlore-end-user",
    "teamlore-project",
]
CORS_EXPOSE_HEADERS = ["X-Request-ID", "Retry-After", "WWW-Authenticate"]

TIME_ZONE = "UTC"
USE_I18N = False
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
LOGIN_REDIRECT_URL = "memories"
LOGOUT_REDIRECT_URL = "login"
CSRF_FAILURE_VIEW = "apps.browser.refusals.csrf_failure"
TEAMLORE_OIDC_ISSUER = setting("TEAMLORE_OIDC_ISSUER", Address, "")
TEAMLORE_OIDC_CLIENT_ID = env.str("TEAMLORE_OIDC_CLIENT_ID") if TEAMLORE_OIDC_ISSUER else ""
TEAMLORE_OIDC_CLIENT_SECRET = env.str("TEAMLORE_OIDC_CLIENT_SECRET", "")
TEAMLORE_OIDC_SCOPES = env.str("TEAMLORE_OIDC_SCOPES", "") or "openid profile email"
TEAMLORE_OIDC_GROUPS_CLAIM = env.str("TEAMLORE_OIDC_GROUPS_CLAIM", "") or "groups"
TEAMLORE_PASSWORD_LOGIN = setting("TEAMLORE_PASSWORD_LOGIN", bool, True)
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    *(["django.contrib.auth.backends.ModelBackend"] if TEAMLORE_PASSWORD_LOGIN else []),
    "apps.teams.passwordless.Backend",
]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_LOCKOUT_TEMPLATE = "browser/locked_out.html"
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_VERBOSE = False
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]

TEAMLORE_OAUTH = setting("TEAMLORE_OAUTH", bool, False)
TEAMLORE_OAUTH_CLIENT_HOSTS = setting("TEAMLORE_OAUTH_CLIENT_HOSTS", Hosts, "").replace(",", " ").split()
OAUTH2_PROVIDER = {
    "OAUTH2_SERVER_CLASS": "oauthlib.oauth2.WebApplicationServer",  # It has only the code flow and refreshing.
    "OAUTH2_VALIDATOR_CLASS": "apps.oauth.validator.Validator",
    "OAUTH2_RESPONSE_TYPES_SUPPORTED": ["code"],
    "OAUTH2_GRANT_TYPES_SUPPORTED": ["authorization_code", "refresh_token"],
    "OAUTH2_TOKEN_ENDPOINT_AUTH_METHODS_SUPPORTED": ["none", "client_secret_post", "client_secret_basic"],
    "OAUTH2_PROTECTED_RESOURCE_NAME": "Teamlore",
    "SCOPES": {"read": "Read the team's memory", "propose": "Propose memories"},
    "ACCESS_TOKEN_EXPIRE_SECONDS": 3600,
    "REFRESH_TOKEN_EXPIRE_SECONDS": timedelta(days=30),
    "REFRESH_TOKEN_REUSE_PROTECTION": True,
    "ALLOW_LOCALHOST_LOOPBACK": True,  # A program on someone's own machine listens on whichever port is free.
    "DCR_ENABLED": setting("TEAMLORE_OAUTH_REGISTRATION", bool, True),
    "DCR_REGISTRATION_PERMISSION_CLASSES": ["oauth2_provider.dcr.AllowAllDCRPermission"],
    "CIMD_ENABLED": bool(TEAMLORE_OAUTH_CLIENT_HOSTS),
    "CIMD_ALLOWED_HOSTS": TEAMLORE_OAUTH_CLIENT_HOSTS,
    "CIMD_REGISTRATION_PERMISSION_CLASSES": ["oauth2_provider.cimd.HostAllowlistCIMDPermission"],
    "COMPLIANT_BCP_RFC9700_IMPLICIT_GRANT": True,
    "COMPLIANT_BCP_RFC9700_PASSWORD_GRANT": True,
    "COMPLIANT_BCP_RFC9700_PKCE_METHOD": True,
    "COMPLIANT_BCP_RFC9700_ACCESS_TOKEN_TRANSPORT": True,
    "COMPLIANT_BCP_RFC9700_AUTHZ_RESPONSE_ISS": True,
    "COMPLIANT_BCP_RFC9700_TOKEN_STORAGE": True,  # Only hashes are stored.
}
# It warns that redirects may use plain HTTP. apps.oauth allows that only on loopback, which MCP's local clients need.
SILENCED_SYSTEM_CHECKS = ["oauth2_provider.W008"]

USES_LOCAL_DATABASE = not env.str("DATABASE_URL", "")
SECRET_RULES_CACHE = cache_folder() / "secret-rules"
LOCAL_DATABASE_FOLDER = home.database if USES_LOCAL_DATABASE else None
_database: dict[str, Any] = (
    {"ENGINE": "project.local.backend", "NAME": "teamlore", "USER": "teamlore", "HOST": str(home.sockets), "PORT": 5432}
    if USES_LOCAL_DATABASE
    else env.db("DATABASE_URL", engine="project.postgres")
)
DATABASES: dict[str, Any] = {
    "default": {
        **_database,
        # Each of a fixed number of threads keeps a connection. Unlike a pool, that fails and recovers at once.
        "CONN_MAX_AGE": None,
        "CONN_HEALTH_CHECKS": True,
        "OPTIONS": {"connect_timeout": 5, "prepare_threshold": 5, **_database.get("OPTIONS", {})},
        "SESSION_SETTINGS": {
            "jit": "off",
            "hnsw.iterative_scan": "relaxed_order",
            "hnsw.ef_search": "100",
            # A vanished worker's locks then end with it.
            "tcp_keepalives_idle": "30",
            "tcp_keepalives_interval": "10",
        },
    }
}

USES_LOCAL_BROKER = not env.str("REDIS_URL", "")
_broker = read_broker_url(env.str("REDIS_URL", "") or f"unix://{home.broker_socket}")
TEAMLORE_REDIS_URL, CELERY_BROKER_URL = _broker.url_for_redis_py, _broker.url_for_celery
CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_timeout": 5, "socket_connect_timeout": 2}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_DB_REUSE_MAX = 10_000
# A worker takes a message when it has a free process. A limit on unacknowledged ones would stall it for good,
# because an acknowledgement that fails while the broker is down keeps its place in that count.
CELERY_WORKER_DISABLE_PREFETCH = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 0
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
# Work that can take minutes has its own queue, so that it never holds up embedding. A worker takes both unless told.
CELERY_TASK_QUEUES: dict[str, dict[str, str]] = {"quick": {"routing_key": "quick"}, "slow": {"routing_key": "slow"}}
CELERY_TASK_DEFAULT_QUEUE = "quick"
CELERY_TASK_ROUTES = {
    task: {"queue": "slow"}
    for task in [
        "apps.documents.tasks.read_uploads",
        "apps.graph.tasks.tidy_entities",
        "apps.runs.tasks.process_runs",
        "apps.learning.tasks.learn_from_conversations",
        "apps.learning.tasks.judge_and_summarise",
        "apps.memories.tasks.refresh_censuses",
        "apps.memories.tasks.finish_upgrade",
        "apps.insights.tasks.group_and_check",
        "apps.insights.tasks.refresh_reports",
        "apps.upkeep.tasks.tidy",
        "apps.oauth.tasks.tidy",
        "apps.notifications.tasks.deliver",
    ]
}
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"  # Every interval is short, so no state need be kept.
CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": seconds, "options": {"expires": 30}}
    for task, seconds in {
        "apps.core.tasks.record_heartbeat": 3,
        "apps.memories.tasks.sweep": 2,
        "apps.memories.tasks.follow_embedder_setting": 3,
        "apps.documents.tasks.read_uploads": 3,
        "apps.documents.tasks.publish_uploads": 1,
        "apps.graph.tasks.tidy_entities": 5,
        "apps.runs.tasks.process_runs": 3,
        "apps.learning.tasks.learn_from_conversations": 2,
        "apps.learning.tasks.judge_and_summarise": 3,
        "apps.memories.tasks.refresh_censuses": 60,
        "apps.memories.tasks.finish_upgrade": 5,
        "apps.insights.tasks.group_and_check": 5,
        "apps.insights.tasks.refresh_reports": 60,
        "apps.upkeep.tasks.tidy": 300,
        "apps.oauth.tasks.tidy": 300,
        "apps.notifications.tasks.deliver": 3,
        "apps.index.tasks.tune_indexes": 5,
    }.items()
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"structured": {"()": "project.monitoring.log_format.Formatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "structured"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # Libraries stay quiet at any level: the SDKs' debug lines hold whole requests.
        **{name: {"level": env.str("TEAMLORE_LOG_LEVEL", "WARNING").upper()} for name in ("apps", "teamlore")},
        **{name: {"handlers": [], "level": "ERROR"} for name in ("django", "axes")},
        **{name: {"level": "CRITICAL"} for name in ("celery.app.trace", "mcp")},
    },
}
