"""Secrets as they are really pasted, and what only looks like one."""

import json
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apps.teams.credentials import holds_secret, redacted
from tests.support.made_up_secrets import PASTED, leaks, make_up

FIRST_LINE, LAST_LINE = "-----BEGIN RSA PRIVATE" + " KEY-----", "-----END RSA PRIVATE KEY-----"
INNOCENT = [
    "The aws-sdk token fix is in commit '3f2a9c1e7b5d48f0a6c3e9d1b7f5a2c8e4d6b0f1'.",
    f"Keys start with {FIRST_LINE}; convert them with openssl. The last line is {LAST_LINE}.",
    "postgres://user:DB_PASSWORD@host/db",
    "postgres://user:${PASSWORD}@host/db and redis://:<password>@host",
    "https://example.invalid:8080/people?mail=ann@example.invalid",
    "ghp_" + "x" * 36,
    "OPENAI_API_KEY=sk-proj-your-key-goes-here-and-it-is-fairly-long-indeed",
    "api_key = os.environ['OPENAI_API_KEY']; token = get_token2(); password=self.password",
    "password: required. Forgot your password: click here. Token: expired",
    "secret: my-app-secret-v2",
    "max_token=128000 nextPageToken=CiAKGjBpNDd2Nmp2Zml2cXRw",
    "PWD=/home/ann/src/app2",
    "password=$2b$12$C6UzMDM.H6dfI/f/IKcEeO5uK7rQ9X1vQy3bJ0a8ZtYw4nL2sHdGi",
    "Bearer authentication is described in the next section",
    "token = base64.urlsafe_b64encode(os.urandom(32))",
    "const secret = pbkdf2Sync(pw, salt); self.password = utf8Password; apiKey = cfg.openAiKeyV2",
    "token=2025-03-14T10:00:00Z token: CVE-2024-3094 secret: k8s/prod-eu1",
    "DB_PASSWORD=projects/8231/secrets/db/versions/3 OLDPWD=/tmp/x8Yq2LmZ",
    "token_id=9f3a2c1e7b5d48f0a6c3e9d1",
    "The token 3f2a9c1e7b5d48f0a6c3e9d1b7f5a2c8e4d6b0f1 names a commit; the secret OAuth2ClientProvider is a class.",
    'fields = ["password", "passwordConfirmation2"]',
    "docker run -u 1000:100000 -p 8080:80 app && mysql -u root -p shop_staging",
    "hf_hub_download_with_retries_and_a_progress_bar",
]
#: What may stand right before a secret, and right after it.
BEFORE = ["", " ", "\n", "\\n", "\\t", "\x1b[31m", "%3D", "(", '"', "`", "é ", "密码 ", "x=1; "]
AFTER = ["", " ", "\n", "\\n", "\x1b[0m", ".", ", and", ")", '"', "`", " 密码"]


def without_labels(text):
    return re.split(r"\[redacted [\w ]+]", text)


@pytest.mark.parametrize("template", PASTED)
def test_the_secret_is_replaced_and_nothing_around_it(template):
    text, _, around = make_up(template, random.Random(0))

    assert without_labels(redacted(text)) == around
    assert not holds_secret(redacted(text))


@pytest.mark.parametrize("template", PASTED)
def test_json_within_a_string_loses_the_secret_and_stays_json(template):
    text, secrets, _ = make_up(template, random.Random(1))

    clean = redacted(json.dumps({"item": json.dumps({"content": f"Here it is:\n{text}\nThanks"})}))

    assert leaks(secrets, clean) == []
    assert json.loads(json.loads(clean)["item"])["content"].endswith("\nThanks")


@settings(max_examples=400)
@given(
    st.sampled_from(PASTED),
    st.integers(0, 10**6),
    st.text(),
    st.sampled_from(BEFORE),
    st.sampled_from(AFTER),
    st.text(),
)
def test_no_eight_characters_of_a_secret_are_left_whatever_stands_beside_it(template, seed, start, before, after, end):
    text, secrets, _ = make_up(template, random.Random(seed))

    assert leaks(secrets, redacted(f"{start}{before}{text}{after} {end}")) == []


def test_a_key_of_a_less_common_provider_is_found_after_any_script():
    text, _, around = make_up("密钥 é «dop_v1_»", random.Random(0))

    assert without_labels(redacted(text + random.Random(0).randbytes(32).hex())) == around


@pytest.mark.parametrize("text", INNOCENT)
def test_placeholders_hashes_code_and_prose_stay_as_they_are(text):
    assert redacted(text) == text


@pytest.mark.parametrize(
    "shape", ['{"name": "DB_PASSWORD", "value": "%s"}', '{"password": {"value": "%s"}}', '{"api_keys": ["%s"]}']
)
def test_a_value_in_json_is_known_by_the_name_above_it_or_beside_it(shape):
    secret, _, _ = make_up("<24>", random.Random(0))

    assert without_labels(json.dumps(redacted(json.loads(shape % secret)))) == shape.split("%s")
