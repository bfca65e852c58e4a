"""Commands that ship something, or that work on another machine."""

from collections.abc import Iterator

from platforms.shell.actions.action import Action, Reader
from platforms.shell.arguments import names, skip_options
from platforms.shell.flow import LocatedCommand
from platforms.shell.output import Output
from platforms.shell.parser import Command
from snapshot.patterns import lazy

_SSH_VALUED = names("-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -R -S -W -w")
_GIT_HOSTS = names("github.com ssh.github.com gitlab.com bitbucket.org")  # `ssh` to one only tests a key
_REMOTE_PATH = lazy(r"(?:[\w.-]++@)?([\w.-]{2,}+):(?!//)")
_TASKS = names("deploy deploy:prod deploy:production deploy:staging deploy-prod deploy-staging")
# For each tool, the words that make it deploy.
_DEPLOYS: dict[str, frozenset[str]] = {
    **dict.fromkeys(names("fly flyctl netlify firebase serverless sls cdk sam gcloud kamal cap supabase"), _TASKS),
    **dict.fromkeys(names("npm pnpm yarn bun"), _TASKS | {"publish"}),
    **dict.fromkeys(names("make just task mise"), _TASKS),
    **dict.fromkeys(names("terraform tofu"), names("apply destroy")),
    **dict.fromkeys(names("pulumi railway"), names("up")),
    **dict.fromkeys(names("cargo uv poetry"), names("publish")),
    "wrangler": names("deploy publish"),
    "vercel": names("deploy --prod"),
    "kubectl": names("apply restart"),
    "helm": names("install upgrade"),
    "twine": names("upload"),
}


def ssh_parts(command: Command) -> tuple[str, str]:
    """The host, and the script that it is to run."""
    rest = skip_options(command.arguments, _SSH_VALUED)
    script = " ".join(word.text for word in skip_options(rest[1:], _SSH_VALUED))
    return (rest[0].text.rpartition("@")[2] if rest else ""), script.strip()


def _ssh(step: LocatedCommand, output: Output) -> Iterator[Action]:
    if step.command.program == "ssh":
        hosts = [ssh_parts(step.command)[0]]
    else:
        hosts = [found[1] for word in step.command.arguments if (found := _REMOTE_PATH.match(word.text))]
    yield from (Action("ssh", host) for host in hosts if host and host not in _GIT_HOSTS)


def _deploy(step: LocatedCommand, output: Output) -> Iterator[Action]:
    program, texts = step.command.program, [word.text for word in step.command.arguments]
    is_trial = any(text.startswith("--dry-run") for text in texts)
    if not is_trial and (program not in _DEPLOYS or not _DEPLOYS[program].isdisjoint(texts[:4])):
        yield Action("deploy", program)


READERS = (
    Reader(names("ssh scp rsync"), _ssh),
    Reader(frozenset(_DEPLOYS), _deploy, frozenset().union(*_DEPLOYS.values())),
    Reader(names("deploy.sh ansible-playbook"), _deploy),
)
