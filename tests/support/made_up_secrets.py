"""Secrets that are made up as they are needed, so that no file holds one."""

import re
import string

#: `<N>` stands for N random letters and digits, `<N upper>` for capitals and digits, and «» enclose the secret.
PASTED = [
    "redis://:«<20>»@cache.example.invalid",
    "postgres://app:«<8>!<6>»@db.example.invalid/x",
    "postgres://app:«<8>$<6>»@db.example.invalid/x",
    "postgres://app:«<8>+<6>»@db.example.invalid/x",
    "postgres://app:«%40<14>»@db.example.invalid/x",
    "postgres://app:«<8>@<6>»@db.example.invalid/x?owner=ann@example.invalid",
    "aws_access_key_id = «AKIA<16 upper>»\naws_secret_access_key = «<40>»",
    "Server=db;User Id=app;Password=«<14>»;",
    "jdbc:postgresql://db/x?user=app&password=«<16>»&ssl=true",
    "DB_PASSWORD=«<18>»",
    "export SMTP_PASS='«<9>&<5>;<4>»'",
    "Authorization: Bearer «<40>»",
    "client_secret: «<12>~<20>»",
    '{"apiKey": "«<32>»"}',
    "<password>«<16>»</password>",
    "deploy --token «<32>» --force",
    "API_KEY_PROD=«<32>»",
    'api_key: str = "«<32>»"',
    "- name: DB_PASSWORD\n  value: «<18>»",
    '<add key="ApiKey" value="«<32>»" />',
    "password: >-\n  «<24>»",
    '{"password": "«<8>\\"<8>»", "user": "ann"}',
    "Password:\xa0\u201c«<18>»\u201d",
    "CRM,password=«<18>»,5432",
    'os.getenv("DB_PASSWORD", "«<24>»")',
    "CREATE USER app WITH PASSWORD '«<24>»';",
    "The password is «<24>»",
    "Authorization: token «<40>»",
    "curl -u admin:«<24>» https://api.example.invalid",
    "mysql -u root -p«<24>» shop",
    "https://«<40>»@git.example.invalid/a/b.git",
    "«AKIA<16 upper>»,«<40>»",
    "10:01 -----BEGIN PRIVATE" + " KEY-----\n10:01 «<64>»\n10:01 «<14>==»\n10:01 -----END PRIVATE KEY-----",
    "«gsk_<52>»",
    "«xai-<80>»",
    "«whsec_<32>»",
    "«ghp_<36>»",
    "«hf_<34>»",
    "«sk-ant-api03-<93>AA»",
    "«eyJ<20>.eyJ<40>.<43>»",
    "«-----BEGIN PRIVATE" + " KEY-----\n<64>\n<64>\n<12>==\n-----END PRIVATE KEY-----»",
]
_ALPHABETS = {"": string.ascii_letters + string.digits, " upper": string.ascii_uppercase + string.digits}


def make_up(template, chance):
    """The text, its secrets, and the pieces around them."""

    def fill(match):
        return "".join(chance.choices(_ALPHABETS[match[2]], k=int(match[1])))

    pieces = re.split("[«»]", re.sub(r"<(\d+)( upper|)>", fill, template))
    return "".join(pieces), pieces[1::2], pieces[::2]


def leaks(secrets, text):
    """The stretches of eight characters of the secrets that a text still has."""
    stretches = (secret[start : start + 8] for secret in secrets for start in range(len(secret) - 7))
    return [stretch for stretch in stretches if stretch in text]
