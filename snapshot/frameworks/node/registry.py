"""The frameworks of JavaScript and TypeScript."""

from snapshot.frameworks.base import Framework
from snapshot.frameworks.node import (
    drizzle,
    exports,
    file_routes,
    hono_client,
    http_calls,
    knex,
    kysely,
    logins,
    mongoose,
    nest,
    pages,
    prisma,
    request_hooks,
    routers,
    sequelize,
    typeorm,
)
from snapshot.frameworks.node.script import SCRIPTS, SCRIPTS_AND_COMPONENTS

FRAMEWORKS = [
    Framework(
        "Express, Fastify and Hono", SCRIPTS, ("express", "astify", "hono", "oute", "app.", "server."), routers.read
    ),
    Framework("NestJS", (".ts",), ("@nestjs/",), nest.read),
    Framework("NestJS settings", (".ts",), ("Prefix:", "prefix:", "PREFIX:"), nest.read_prefixes),
    Framework(
        "Next.js settings", tuple(f"next.config{each}" for each in SCRIPTS), ("basePath",), file_routes.read_next_config
    ),
    Framework("Next.js, SvelteKit and Nuxt", SCRIPTS_AND_COMPONENTS, (), file_routes.read),
    Framework(
        "Request hooks", (".js", ".ts"), ("matcher", "next", "resolve(", "ventHandler", "addHook"), request_hooks.read
    ),
    Framework("Login middleware", SCRIPTS, ("next()", "canActivate"), logins.read_middleware),
    Framework("Login helpers", SCRIPTS, logins.REFUSAL_MARKS, logins.read_helpers),
    Framework("Browser routers", SCRIPTS, ("react-router", "vue-router", "FileRoute(", "wouter"), pages.read),
    Framework("Prisma", (".prisma",), (), prisma.read),
    Framework("Drizzle", SCRIPTS, ("drizzle-orm",), drizzle.read),
    Framework("Column names", SCRIPTS, ("casing:", "SnakeNamingStrategy("), drizzle.read_casing),
    Framework("TypeORM", (".ts",), ("typeorm",), typeorm.read),
    Framework("Sequelize", SCRIPTS, ("equelize", "queryInterface"), sequelize.read),
    Framework("Mongoose", SCRIPTS, ("mongoose",), mongoose.read),
    Framework("Knex", SCRIPTS, ("knex", "Knex"), knex.read),
    Framework("Kysely", SCRIPTS, kysely.MARKS, kysely.read),
    Framework("Hono's client", SCRIPTS_AND_COMPONENTS, hono_client.MARKS, hono_client.read),
    Framework("HTTP clients", SCRIPTS_AND_COMPONENTS, (), http_calls.read),
    Framework("Inline scripts", (".html",), ("<script",), http_calls.read_template),
    Framework("RTK Query", SCRIPTS, ("createApi", "injectEndpoints"), http_calls.read_endpoints),
    Framework("Exported paths", SCRIPTS, ("export const",), exports.read_constants),
    Framework("Index modules", ("index.js", "index.ts"), (), exports.read_index),
]
