"""Tell from its name alone whether something holds data, or is made to be thrown away."""

from snapshot.patterns import lazy

_THROWAWAY = r"tests?|testing|testdb|tmp|temp|scratch|scratchpad|e2e|ci|smoke|probe|repro|dummy|shadow|caches?"
_THROWAWAY_NAME = lazy(rf"(?i)(?<![a-z])(?:{_THROWAWAY})(?![a-z])|:memory:|node_modules|^/var/folders/")
_REGENERATED = lazy(
    r"(?i)(?:^|/)(?:node_modules|bower_components|vendor|pods|deriveddata|\.?venv[\w.-]*+|site-packages|__pycache__"
    r"|(?:dist|_?build|out|target|coverage)(?:[-_.][\w.-]++)?|outputs?|bin|obj|htmlcov|_site|logs?|generated|artifacts"
    r"|[\w-]*(?:results|reports?)|storybook-static|\.?worktrees?|[\w-]++[._]+worktrees"
    r"|\.(?:next|nuxt|output|svelte-kit|turbo|vite|tox|nox|gradle|terraform|dart_tool|expo|angular|astro|wrangler|npm"
    r"|pnpm-store|yarn|bun|m2|cargo|rustup|nyc_output|docusaurus|vercel|build|ds_store|coverage|vscode-test|trash"
    r"|symlinks|swiftpm|idea|vs|cxx|kotlin|bundle|nuget|nx|serverless|aws-sam)"
    r"|storage/framework|public/(?:assets|packs|hot)|ephemeral|xcuserdata|checkouts"
    r"|[^/]*(?<![a-z])(?:caches?|tmp|temp|scratch|scratchpad)(?![a-z])[^/]*+|(?:test|smoke|probe|repro)[-_][^/.]++"
    r"|[^/]*(?:\.(?:egg-info|log|pyc|bak|orig|rej|lock|lockb|tsbuildinfo|app|tgz|vsix|snap|sum)|-lock\.(?:json|yaml))"
    r")(?:/|\Z)|^(?:/private)?/var/folders/"
)
_DATABASE_FILE = lazy(r"(?i)\.(?:db|sqlite3?|duckdb)\Z")
_ENV_FILE = lazy(r"(?:^|/)\.env(?:\.(?:dev|development|staging|prod|production))?(?:\.local)?\Z")
_DATA = lazy(r"(?i)(?:^|/)(?:(?:pg|db|user)?[_-]?data|db|uploads|media|backups?|postgres(?:ql)?|mysql|\.env)(?:/|\Z)")


def is_throwaway(name: str) -> bool:
    """Whether the name of a database, volume or setting says that it is for tests or of no lasting use."""
    return _THROWAWAY_NAME.search(name) is not None


def is_regenerated(path: str) -> bool:
    """Whether it is a cache, build output, an installed dependency, a lock file or temporary."""
    return _REGENERATED.search(path) is not None


def is_database_file(path: str) -> bool:
    """A database whose name says that it is for tests does not count."""
    return _DATABASE_FILE.search(path) is not None and not is_throwaway(path.rpartition("/")[2])


def is_env_file(path: str) -> bool:
    """Such a file holds credentials, which git does not keep."""
    return _ENV_FILE.search(path) is not None


def holds_data(path: str) -> bool:
    """Such a path is precious even though git ignores it."""
    return _DATA.search(path) is not None
