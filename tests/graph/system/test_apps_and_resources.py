import json

import pytest

from graph.system import build_system
from graph.system.describe import listing, overview, part_in
from snapshot.take import take_snapshot

SHOP = {
    "package.json": json.dumps({"workspaces": ["site", "packages/*"]}),
    "compose.yml": "services:\n  db:\n    image: postgres:16\n  api:\n    build: ./api\n    depends_on:\n      - db\n",
    "api/pyproject.toml": '[project]\nname = "api"\n',
    "api/Dockerfile": 'CMD ["uvicorn", "shop.start:app"]\n',
    "api/shop/start.py": 'import os\nimport fastapi\nimport redis\n\nURL = os.environ["REDIS_URL"]\n',
    "api/tests/test_start.py": "import stripe\n",
    "site/package.json": json.dumps({"name": "site", "scripts": {"dev": "vite"}}),
    "site/src/main.tsx": 'import "react";\nimport "@shop/ui";\n',
    "packages/ui/package.json": json.dumps({"name": "@shop/ui", "peerDependencies": {"react": "*"}}),
    "packages/ui/index.tsx": 'import "react";\n',
}


@pytest.fixture
def system_of(tmp_path):
    def build(files):
        for path, text in files.items():
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).write_text(text)
        return build_system(take_snapshot(tmp_path, known={}))

    return build


def test_apps_and_their_links_keep_the_lines_that_prove_them(system_of):
    system = system_of(SHOP)
    assert overview(system) == [
        "App api (service; FastAPI; in api/) -> postgres (uses), redis (uses)",
        "App ui (library; in packages/ui/)",
        "App site (web; React; in site/) -> ui (imports)",
        "Settings (1): REDIS_URL",
    ]
    assert [(link.places[0].file, link.places[0].line) for link in system.links] == [
        ("compose.yml", 3),
        ("api/shop/start.py", 3),
        ("site/src/main.tsx", 2),
    ]
    assert listing(part_in(system, {"api/shop/start.py"})) == [
        "setting REDIS_URL api/shop/start.py:5",
        "resource Redis api/shop/start.py:3",
    ]


def test_a_library_has_nothing_to_tell_but_a_language_that_is_not_read(system_of):
    files = {"pyproject.toml": '[project]\nname = "kit"\n', "kit/a.py": "import redis\n", "redis.py": ""}
    assert overview(system_of(files)) == []
    assert overview(system_of({"kit/b.hs": ""})) == ["Imports are not read for: haskell"]


@pytest.mark.parametrize(
    ("path", "text", "names"),
    [
        ("a.py", '# os.getenv("OLD")\nos.getenv("A", "hush")\nos.environ["SET"] = "1"\nenv.int("B2")\n', ["A", "B2"]),
        (
            "a.py",
            'class S(BaseSettings):\n    model_config = C(env_prefix="shop_")\n\n    port: int = 1\n'
            '    key: str = Field("hush", alias="THE_KEY")\n\nother: int = 2\n',
            ["SHOP_PORT", "THE_KEY"],
        ),
        ("a.ts", "const { A1, B1: b } = process.env;\nimport.meta.env.VITE_C;\n", ["A1", "B1", "VITE_C"]),
        ("a.ts", 'import { PUBLIC_A } from "$env/static/public";\n', ["PUBLIC_A"]),
        ("a.ts", "cleanEnv(process.env, { PORT: port(), KEY: str({ default: 'hush' }) });\n", ["KEY", "PORT"]),
        ("a.go", 'type C struct { P int `env:"PORT"` }\nvar k = getEnv("KEY", "hush")\n', ["KEY", "PORT"]),
        ("A.java", 'class A { @Value("${shop.name:hush}") String n; }\n', ["shop.name"]),
        ("application.properties", "url=${DB_URL:hush}\n#old=${OLD}\n", ["DB_URL"]),
        ("a.rs", 'fn f() { std::env::var("KEY"); }\n', ["KEY"]),
        (".env", "KEY=hush\n", []),
    ],
)
def test_settings_are_names_without_values(system_of, path, text, names):
    system = system_of({path: text})
    assert [setting.name for setting in system.settings] == names
    assert "hush" not in repr(system)


@pytest.mark.parametrize(
    ("path", "text", "ids"),
    [
        ("a.py", 'URL = "postgresql+psycopg://me:hush@db/shop"\n# "redis://old"\n', ["postgres"]),
        ("a.py", 'post("https://hooks.slack.com/services/hush")\nHELP = "https://docs.shop.dev"\n', ["slack"]),
        (
            "a.py",
            'import boto3\nboto3.client("s3")\nhttpx.get("https://api.rates.dev/hush")\n',
            ["api.rates.dev", "s3"],
        ),
        ("a.go", 'package a\n\nimport "github.com/jackc/pgx/v5"\n', ["postgres"]),
        ("schema.prisma", 'datasource db {\n  provider = "mysql"\n}\n', ["mysql"]),
    ],
)
def test_resources_come_from_drivers_addresses_and_calls(system_of, path, text, ids):
    system = system_of({path: text})
    assert [resource.id for resource in system.resources] == ids
    assert "hush" not in repr(system)


def test_a_server_that_exports_its_types_is_run_and_its_client_is_no_server(system_of):
    files = {
        "apps/api/package.json": json.dumps({"name": "api", "exports": "./a.ts", "scripts": {"dev": "tsx a.ts"}}),
        "apps/api/a.ts": 'import { Hono } from "hono";\n',
        "apps/web/package.json": json.dumps({"name": "web", "scripts": {"dev": "vite"}}),
        "apps/web/a.tsx": 'import "react";\nimport { hc } from "hono/client";\nimport type { Infer } from "hono";\n',
    }
    assert [(app.kind, app.framework) for app in system_of(files).apps] == [("service", "Hono"), ("web", "React")]


def test_a_public_site_is_a_resource_only_in_a_call_and_under_one_name(system_of):
    code = 'tiles = "https://s3.amazonaws.com/maps"\nhttpx.post("https://github.com/login")\n'
    system = system_of({"app.py": code + 'httpx.get("https://api.github.com/user")\n'})
    assert [resource.id for resource in system.resources] == ["github"]


def test_an_app_in_a_folder_called_app_is_named_after_the_one_above(system_of):
    files = {"frontend/app/package.json": json.dumps({"name": "ui"}), "frontend/app/main.js": 'import "vue";\n'}
    assert [(app.id, app.name) for app in system_of(files).apps] == [("frontend", "Frontend")]
