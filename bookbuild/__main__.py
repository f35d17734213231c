"""The commands behind `make book`, `make preview` and `make verify`."""

import argparse
import sys

from bookbuild import gate, site
from bookbuild.execute import execute
from bookbuild.project import BuildError, Job, Project
from bookbuild.verify import verify
from selsamp.study.claims import summary


def main(arguments: list[str], project: Project) -> None:
    parser = argparse.ArgumentParser(prog="python -m bookbuild", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    executing = commands.add_parser("execute", help="execute the chapters that are out of date")
    verifying = commands.add_parser("verify", help="judge the claims under three other seeds")
    rendering = commands.add_parser("site", help="render the executed chapters and check them")
    for command in executing, verifying:
        command.add_argument("chapters", nargs="*", help="notebook names (default: all)")
    for command in executing, rendering:
        command.add_argument("--preview", action="store_true", help="a draft from fewer runs")
    args = parser.parse_args(arguments)
    try:
        if args.command == "site":
            print(f"Open {site.build(project, args.preview)}")
        elif args.command == "verify":
            verify(project, args.chapters or project.chapters())
        else:
            jobs = [
                Job(project, name, args.preview) for name in args.chapters or project.chapters()
            ]
            execute(jobs)
            for found in gate.gather(jobs, project.claims()).values():
                for finding in found:
                    print(f"{finding.claim.id}: {summary(finding)}")
    except BuildError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(sys.argv[1:], Project())
