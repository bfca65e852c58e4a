import random

import pytest

from snapshot.redact.redactor import real_credentials, redact

RANDOM = "q7Zr" + "X2mK9vLp" + "4TnB8wYc3HdF6sJg1QaE5uRo"
HEX = "3f786850e387550f" + "dab836ed7e6dc881"
BEGIN, END = "-----BEGIN RSA " + "PRIVATE KEY-----", "-----END RSA " + "PRIVATE KEY-----"
TOKENS = [
    "ghp_" + RANDOM,
    "AKIA" + RANDOM[:16].upper(),
    "sk-ant-api03-" + RANDOM,
    "sk_live_" + RANDOM,
    "xoxb-" + "1234-" + RANDOM,
    "AIza" + RANDOM,
    "hf_" + RANDOM,
    "glpat-" + RANDOM[:20],
    "tskey-auth-" + RANDOM,
    f"{HEX}.{RANDOM[:16]}",
    "eyJ" + RANDOM + ".eyJ" + RANDOM + "." + RANDOM,
]
PASSWORD_PLACES = [
    "Run it with `--password` §",
    "export DB_PASSWORD='§'",
    "PGPASSWORD=§ psql",
    'password = "§"',
    'password: str = "§"',
    'password = (\n    "§"\n)',
    "  password: §\nport: 80",
    '{"clientSecret": "§", "id": 1}',
    '{\\"password\\": \\"§\\"}',
    "'passwd' => '§',",
    "<password>§</password>",
    "- name: DB_PASSWORD\n  value: §",
    "Server=db;Pwd=§;Database=shop",
    "https://host/login?password=§&next=home",
    "redis://:§@cache:6379",
    "amqp://guest:§@queue/shop",
    "tool --password § --verbose",
    "tool --password=§",
    "curl -s -u admin:§ https://host",
    "mysql -u root -p§ shop",
    "sshpass -p § ssh host",
    "docker login -u me -p § registry",
    "CREATE USER app IDENTIFIED BY '§';",
    "The password is §.",
    "the password for the admin user is §, thanks",
    "**Password:** `§`",
    "machine host login me password §",
    "数据库密码是§，请连接",
    "口令：§",
    "openssl rsa -passin pass:§",
    "app:§@tcp(db:3306)/shop",
    "The password for the staging database on host db1 is §",
    "The root password should be §",
    "Password (staging): §",
    "password for root: §",
    "| password | § |",
    "process.env.JWT_SECRET || '§'",
    "sqlcmd -S db -U sa -P §",
    "gh secret set DEPLOY --body §",
    "keytool -storepass §",
]
TOKEN_PLACES = [
    "Authorization: Basic §",
    "curl -H 'X-Api-Key: §' host",
    'headers = {"Authorization": "Bearer §"}',
    "my api key is § ok",
    "SECRET_KEY_BASE=§",
    "//registry/:_authToken=§",
    "aws configure set aws_secret_access_key §",
    "https://§@host/repo.git",
    "Cookie: §",
    "token := `§`",
    "令牌 §",
    'client.setToken("§")',
]
HARMLESS = [
    "Set max_tokens=4096 and token_limit: 100000",
    "token = next(tokens)",
    "def login(user: str, password: str, token: Optional[str] = None):",
    "connect(password=password, token=self.token, secret=args.secret)",
    'password = os.environ["DB_PASSWORD"]',
    "const apiKey = process.env.API_KEY;",
    "DB_PASSWORD=${DB_PASSWORD} API_KEY=$KEY TOKEN=<your token>",
    "token: ${{ secrets.GITHUB_TOKEN }}",
    "Revert 3f786850e387550fdab836ed7e6dc881de23001b, the token refresh commit",
    "The password is wrong and the token is expired.",
    "The password is hashed with argon2; the secret is base64 encoded.",
    "Tests pass: 42 passed, 0 failed",
    "sorted(rows, key=len); primary_key=True; author: Ada1815",
    "See http://localhost:8080/users/@me and git@host:team/repo.git",
    "pip install scikit-learn sk-learn-model-selection-helpers",
    "mkdir -p build && mysql -u root -p shop",
    "Use a Bearer token for authentication",
    "密码重置页面为什么失败？密码：必须包含数字",
    "PWD=/home/me/shop",
    "All tests pass: test_login_v2",
    "Pass --api-key when calling. The secret is simple.",
    "Drop the `--api-key` CLI flag. **Second pass:** `--dry-run` prints the plan.",
    "It reads the KeePass `database` and the 1Password `vault` fields.",
    "- **auth**: `AuthMiddleware` is new",
    "| password | varchar(255) | and password || null",
    "Add a --token option; the password is incorrect.",
    "pytest -k test_password tests/test_auth2.py",
    '{"csrf_token": SimpleLazyObject(make)}',
    f'if line.startswith("{BEGIN}"):\n    return',
]
ORDINARY_CODE = [
    'cookie_str = f"{key}={text}; Path=/"',
    'LAST_TOKEN = r"^[)}>]$"',
    "const WORD_TOKEN = /[a-z0-9]+/g;",
    'fields = ["email", "password1", "password2"]',
    "Add a random token to avoid clashes: `backups/v3/day-2030-04-05T06-07-08Z-<rand8>`.",
    'secret_name = "prod/Db2Main7x/v1"',
    "api_key: 'MAILER_API_KEY'",
    'const SECRET_KEY = "shop.mailer.token";',
    'Field::MailerSecret => "mailer_secret",',
    'kind = hidden ? "password" : "visible-text"',
    '<label for="password">Passwort</label> <Field label="Password" value={password} /> <a accesskey="r">',
    'docker run -v "$PWD:/srv" -e DB_PASSWORD=${DB_PASSWORD:?missing}',
    '"jsonwebtoken": "^9.0.2"',
    '{"mail_password": "Mot de passe (facultatif)", "db_password": "SMTP 密码", "token": "Token de la API"}',
    'test("rejects a short password ", async () => {',
    "state.OAuth2 = &WebLoginOAuth2{",
    'Send `Authorization: Bearer {token}` with API_KEY="sk-..."',
]


@pytest.mark.parametrize("token", TOKENS)
def test_vendor_tokens_go_wherever_they_stand(token):
    assert redact(f"用这个{token}, then stop") == "用这个[redacted], then stop"
    assert real_credentials(token)


@pytest.mark.parametrize("place", PASSWORD_PLACES)
@pytest.mark.parametrize("password", ["tiger" + "42", "Xk9!" + "mQ2#vL7p", RANDOM])
def test_passwords_go_and_their_surroundings_stay(place, password):
    assert redact(place.replace("§", password)) == place.replace("§", "[redacted]")


@pytest.mark.parametrize("place", TOKEN_PLACES)
def test_labelled_tokens_go(place):
    assert redact(place.replace("§", RANDOM)) == place.replace("§", "[redacted]")


@pytest.mark.parametrize(
    "place", ['password = "§"', "DB_PASSWORD=§", "password: §", "pg://app:§@db", "--password §", "my password is §."]
)
def test_a_plain_word_goes_where_only_a_password_can_stand(place):
    assert redact(place.replace("§", "swordfish")) == place.replace("§", "[redacted]")


@pytest.mark.parametrize("text", HARMLESS + ORDINARY_CODE)
def test_harmless_text_stays(text):
    assert redact(text, wary=True) == text
    assert not real_credentials(text)


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ("Try § instead.", RANDOM),
        ("./deploy --with=§", f"acme_live_{RANDOM}"),
        ("admin:§.", f"{RANDOM[:18]}/+{RANDOM[18:]}"),
        ("I made a new key, put it in .env please:\n§", HEX),
        ("GITEA_PAT=§", "3f786850-e387-550f-" + "dab8-36ed7e6dc881"),
    ],
)
def test_a_random_string_goes_from_words_but_not_from_code(place, value):
    text = place.replace("§", value)
    assert (redact(text, wary=True), redact(text)) == (place.replace("§", "[redacted]"), text)


@pytest.mark.parametrize(
    "text",
    [
        f"The file's md5 is {HEX}",
        f"The token changed in commit {HEX}",
        f"https://docs.example/d/{RANDOM}/edit, /tmp/{RANDOM} and dist/{RANDOM}.js",
        f"integrity sha512-{RANDOM}",
        "OAuth2AuthorizationCodeGrantV2RequestHandler and test_HTTP2_to_IPv6_on_macOS_14",
        "The key " + "-" * 40,
    ],
)
def test_hashes_addresses_and_names_are_no_random_strings(text):
    assert redact(text, wary=True) == text


@pytest.mark.parametrize(
    "value", [f"{{user}}:{RANDOM}", "tiger{x}42!", "correct horse battery", "Tiger 42 lily", "my_secret_password"]
)
def test_a_password_that_resembles_a_template_a_caption_or_a_name_goes(value):
    assert redact(f'password = "{value}"') == 'password = "[redacted]"'


@pytest.mark.parametrize("token", ["AKIA" + "Q7ZRX2MK9VLP4TNB", "ghp_" + RANDOM, "sk-ant-" + RANDOM, "xoxb-" + RANDOM])
def test_a_token_glued_to_the_letters_of_a_name_goes(token):
    assert redact(f"docs/backup{token}.txt", wary=True) == "docs/backup[redacted].txt"
    assert token[-12:] not in redact(f"old{token}copy/notes.md", wary=True)


@pytest.mark.parametrize(
    "name", ["src/EURASIAPACIFICREGIONCODES.ts", f"runs/task-{HEX}.log", "risk-proj-planning-for-the-year.md"]
)
def test_a_name_that_only_holds_a_tokens_start_stays(name):
    assert redact(name, wary=True) == name


def test_a_private_key_keeps_its_lines():
    key = f"{BEGIN}\n{RANDOM * 2}\n{RANDOM}\nAb==\n{END}\nafter"
    assert redact(key) == f"{BEGIN}\n[redacted]\n[redacted]\n[redacted]\n{END}\nafter"
    assert real_credentials(key)


def test_a_private_key_goes_when_cut_short_or_inside_json():
    assert redact(f"{BEGIN}\n{RANDOM}\n\nWhy is this refused?") == f"{BEGIN}\n[redacted]\n\nWhy is this refused?"
    assert RANDOM not in redact(f'{{"pem": "{BEGIN}\\n{RANDOM}\\n{END}\\n"}}')


def test_a_long_value_goes_whole():
    assert redact(f'token = "{RANDOM * 40}" # old') == 'token = "[redacted]" # old'


@pytest.mark.parametrize(
    "text",
    [
        'api_key = "your-api-key-here"',
        "AKIA" + "IOSFODNN7EXAMPLE",
        "ghp_" + "x" * 36,
        'password = "test1234"',
        "postgres://postgres:postgres@localhost/shop",
        f'cache_key = "{RANDOM}"',
        'secret: "prod/Shop/db2/Main"',
        'secret = "shop-Api2-credentials-v3"',
        'token = "Run-20300405T060708Z"',
    ],
)
def test_examples_are_not_real_credentials(text):
    assert not real_credentials(text)


def test_a_real_looking_password_is_a_real_credential():
    assert real_credentials('import os\nDB_PASSWORD = "' + "Xk9!" + 'mQ2#vL7p"\nport = 80\n')


def test_a_value_in_capitals_is_a_constant_only_in_code():
    assert redact("log in with password=TOP_SECRET9") == "log in with password=[redacted]"
    assert redact("connect(password=DB_PASSWORD_2)") == "connect(password=DB_PASSWORD_2)"


def test_any_mixture_keeps_its_lines_and_is_redacted_once_and_for_all():
    dice = random.Random(1)
    parts = [*TOKENS, *HARMLESS, BEGIN, END, RANDOM, *(place.replace("§", RANDOM) for place in PASSWORD_PLACES)]
    for _ in range(500):
        text = "".join(dice.choice(parts) + dice.choice([" ", "\n", ", "]) for _ in range(4))
        once = redact(text, wary=True)
        assert once.count("\n") == text.count("\n")
        assert redact(once, wary=True) == once


@pytest.mark.parametrize("unit", ["token=", "key", "://a:", "eyJ-", "curl ", BEGIN, 'password="\\', "sk-", "密码"])
def test_hostile_repetition_finishes(unit):
    assert redact(unit * (40_000 // len(unit)) + "\nend").endswith("\nend")
