"""Finding credentials by their known forms. Randomness alone is no sign: a commit hash and a UUID look the same."""

import functools
import re
from collections.abc import Iterator
from importlib import import_module
from typing import NamedTuple

#: The rules of detect-secrets that go by a form, and that ordinary ids do not meet.
_DETECTORS = """
    aws.AWSKeyDetector azure_storage_key.AzureStorageKeyDetector discord.DiscordBotTokenDetector
    github_token.GitHubTokenDetector gitlab_token.GitLabTokenDetector jwt.JwtTokenDetector mailchimp.MailchimpDetector
    openai.OpenAIDetector pypi_token.PypiTokenDetector sendgrid.SendGridDetector slack.SlackDetector
    square_oauth.SquareOAuthDetector stripe.StripeDetector telegram_token.TelegramBotTokenDetector
"""
#: Forms that detect-secrets has no rule for.
_OTHER_FORMS = {
    "Anthropic Key": r"sk-ant-[a-z]+\d\d-[\w-]{30}",
    "OpenAI Key": r"sk-(?:proj|svcacct|admin)-[\w-]{40}",
    "GitHub Access Token": r"github_pat_\w{50}",
    "Google API Key": r"AIza[\w-]{35}",
    "Hugging Face Token": r"hf_[a-zA-Z0-9]{34}",
    "npm Token": r"npm_[a-zA-Z0-9]{36}",
    "Teamlore Token": r"tl_[0-9a-f]{12}_[0-9a-f]{48}",
}
#: Beginning only where a word does keeps the time linear. A rule may match just the start, so the rest goes along.
_WORD_START, _REST_OF_WORD = r"(?<![\w-])", r"[\w+/=-]*(?:\.[\w-]{10,})*"
#: The body of a private key, with or without its END line.
_REST_OF_PRIVATE_KEY = r"(?s:.{0,10000}?END [A-Z0-9 ]{1,30}-*|(?:(?:[\s-]|\\n){0,9}[A-Za-z0-9+/=]{20,})*)"
_PLACEHOLDER = re.compile(r"(?i:(?:my|your)?[_-]?(?:pass(?:word|wd)?|pwd|secret|token)|x+|\.+|[<{%].*)")


class Secret(NamedTuple):
    form: str
    start: int
    end: int


def find_secrets(text: str) -> Iterator[Secret]:
    any_form, names = _forms()
    for match in any_form.finditer(text):
        yield Secret(names[match.lastgroup], *match.span())
    if "://" not in text:
        return
    for match in _passwords_in_addresses().finditer(text):
        if not _PLACEHOLDER.fullmatch(match[1]):
            yield Secret("Password", *match.span(1))


@functools.cache
def _forms() -> tuple[re.Pattern[str], dict[str | None, str]]:
    """One pattern for all, which reads a text once, and the name of each of its groups."""
    forms = {name: pattern + _REST_OF_WORD for name, pattern in _OTHER_FORMS.items()}
    forms |= {name: pattern + _REST_OF_WORD for name, pattern in map(_rules_of, _DETECTORS.split())}
    name, first_line = _rules_of("private_key.PrivateKeyDetector")
    forms[name] = f"-{{0,5}}{first_line}{_REST_OF_PRIVATE_KEY}"
    groups = "|".join(f"(?P<form{number}>{pattern})" for number, pattern in enumerate(forms.values()))
    names: dict[str | None, str] = {f"form{number}": name for number, name in enumerate(forms)}
    return re.compile(f"{_WORD_START}(?:{groups})", re.ASCII), names


@functools.cache
def _passwords_in_addresses() -> re.Pattern[str]:
    return re.compile(_rules_of("basic_auth.BasicAuthDetector")[1])


def _rules_of(path: str) -> tuple[str, str]:
    module, _, name = path.partition(".")
    detector = getattr(import_module(f"detect_secrets.plugins.{module}"), name)  # Importing takes half a second.
    rules = (f"(?{'i' * bool(rule.flags & re.IGNORECASE)}:{rule.pattern})" for rule in detector.denylist)
    return detector.secret_type, f"(?:{'|'.join(rules)})"
