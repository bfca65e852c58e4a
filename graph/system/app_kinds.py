"""The tables that tell an app: the files that mark its folder, and the packages that say what kind it is."""

from typing import NamedTuple

from graph.system.model import AppKind


class Stack(NamedTuple):
    name: str
    kind: AppKind
    packages: tuple[str, ...]  # as they are imported, or listed in package.json
    needs_no_import: bool = False  # it finds the app's files by their place
    needs_main: bool = False  # libraries import it as often as apps do


MANIFESTS = frozenset(
    [
        "package.json",
        "deno.json",
        "pyproject.toml",
        "setup.py",
        "requirements.txt",
        "Pipfile",
        "manage.py",
        "go.mod",
        "Cargo.toml",
        "pom.xml",
        "build.gradle",
        "build.gradle.kts",
        "Gemfile",
        "composer.json",
        "mix.exs",
        "pubspec.yaml",
        "Package.swift",
    ]
)
MANIFEST_ENDINGS = (
    ".csproj",
    ".gemspec",
)
TEMPLATE_ENDINGS = (
    ".html",
    ".jinja",
    ".jinja2",
    ".j2",
    ".tmpl",
    ".gohtml",
    ".templ",
    ".ejs",
    ".pug",
    ".hbs",
    ".jsp",
    ".blade.php",
    ".erb",
    ".haml",
    ".slim",
    ".cshtml",
)

CLIENT_MODULES = frozenset({"hono/client"})  # parts of a server's framework that its clients import

# The first that an app uses names it, so a framework stands before those it is built on.
STACKS = (
    Stack("Next.js", "web", ("next",), needs_no_import=True),
    Stack("Nuxt", "web", ("nuxt",), needs_no_import=True),
    Stack("SvelteKit", "web", ("@sveltejs/kit",), needs_no_import=True),
    Stack("Remix", "web", ("@remix-run/react", "@react-router/dev"), needs_no_import=True),
    Stack("Astro", "web", ("astro",), needs_no_import=True),
    Stack("Django", "service", ("django",)),
    Stack("FastAPI", "service", ("fastapi",)),
    Stack("Flask", "service", ("flask",)),
    Stack("Starlette", "service", ("starlette",)),
    Stack("Litestar", "service", ("litestar",)),
    Stack("Streamlit", "web", ("streamlit",)),
    Stack("Rails", "service", ("rails",)),
    Stack("Sinatra", "service", ("sinatra",)),
    Stack("Laravel", "service", ("Illuminate",)),
    Stack("Symfony", "service", ("Symfony.Bundle.FrameworkBundle",)),
    Stack("Spring", "service", ("org.springframework",)),
    Stack("Blazor", "web", ("Microsoft.NET.Sdk.BlazorWebAssembly",), needs_no_import=True),
    Stack("ASP.NET", "service", ("Microsoft.NET.Sdk.Web",), needs_no_import=True),
    Stack(".NET worker", "worker", ("Microsoft.NET.Sdk.Worker",), needs_no_import=True),
    Stack("Ktor", "service", ("io.ktor.server",)),
    Stack("Gin", "service", ("github.com/gin-gonic/gin",)),
    Stack("Echo", "service", ("github.com/labstack/echo",)),
    Stack("chi", "service", ("github.com/go-chi/chi",)),
    Stack("Fiber", "service", ("github.com/gofiber/fiber",)),
    Stack("Gorilla", "service", ("github.com/gorilla/mux",)),
    Stack("axum", "service", ("axum",)),
    Stack("Actix", "service", ("actix_web",)),
    Stack("Rocket", "service", ("rocket",)),
    Stack("NestJS", "service", ("@nestjs/core",)),
    Stack("Fastify", "service", ("fastify",)),
    Stack("Hono", "service", ("hono",)),
    Stack("Express", "service", ("express",)),
    Stack("Koa", "service", ("koa",)),
    Stack("Vapor", "service", ("Vapor",), needs_main=True),
    Stack("Flutter", "web", ("package:flutter",), needs_main=True),
    Stack("Shelf", "service", ("package:shelf",), needs_main=True),
    Stack("SwiftUI", "web", ("SwiftUI",), needs_main=True),
    Stack("UIKit", "web", ("UIKit",), needs_main=True),
    Stack("AppKit", "web", ("AppKit", "Cocoa"), needs_main=True),
    Stack("Angular", "web", ("@angular/core",)),
    Stack("React Native", "web", ("react-native",)),
    Stack("Vue", "web", ("vue",)),
    Stack("Svelte", "web", ("svelte",)),
    Stack("Solid", "web", ("solid-js",)),
    Stack("React", "web", ("react", "react-dom", "preact")),
    Stack("Celery", "worker", ("celery",)),
    Stack("RQ", "worker", ("rq",)),
    Stack("BullMQ", "worker", ("bullmq", "bull")),
)
