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
_DEPLOY = names("deploy")
_SHELLS = names("bash sh")
_TASK_RUNNERS = names("npm pnpm yarn bun make just task mise")
_DEPLOY_TASK = lazy(r"publish|deploy(?:[:_-](?!check|dry|test|notes|local|lint|preview|plan|build)\w++)?")
# For each other tool, the words that make it deploy.
_DEPLOYS: dict[str, frozenset[str]] = {
    **dict.fromkeys(names("fly flyctl netlify firebase serverless sls cdk sam gcloud kamal cap supabase"), _DEPLOY),
    **dict.fromkeys(names("aws az eb dep vapor mvn mvnw"), _DEPLOY),
    **dict.fromkeys(names("terraform tofu"), names("apply destroy")),
    **dict.fromkeys(names("pulumi railway"), names("up")),
    **dict.fromkeys(names("cargo uv poetry gradle gradlew dart flutter"), names("publish")),
    **dict.fromkeys(names("docker podman gem pod nuget"), names("push")),
    "dotnet": names("push"),  # its `publish` only builds
    "wrangler": names("deploy publish"),
    "vercel": names("deploy --prod"),
    "kubectl": names("apply restart image"),
    "helm": names("install upgrade"),
    "twine": names("upload"),
    "goreleaser": names("release"),
    "fastlane": names("deploy release beta deliver pilot supply"),
    "eas": names("submit update"),
}
_TRIAL = ("--dry-run", "--snapshot")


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
    if _ships(program, texts[:4]) and not any(text.startswith(_TRIAL) for text in texts):
        yield Action("deploy", program)


def _ships(program: str, texts: list[str]) -> bool:
    if program in _TASK_RUNNERS:
        return not {"add", "install"} & {*texts} and any(map(_DEPLOY_TASK.fullmatch, texts))
    if program in _SHELLS:
        return any(text.endswith("deploy.sh") for text in texts[:1])
    if program == "gh":
        return texts[:2] == ["release", "create"]
    return program not in _DEPLOYS or not _DEPLOYS[program].isdisjoint(texts)


READERS = (
    Reader(names("ssh scp rsync"), _ssh),
    Reader(frozenset(_DEPLOYS), _deploy, frozenset().union(*_DEPLOYS.values())),
    Reader(names("gh"), _deploy, names("release")),
    Reader(_TASK_RUNNERS | _SHELLS | names("deploy.sh ansible-playbook"), _deploy),
)
