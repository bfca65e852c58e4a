import pytest

from tests.support.systems import facts_of, routes_of, system_of

EXPRESS = {
    "app.js": """const express = require('express')
const gate = require('./gate')
const app = express()
const parts = [{ path: '/api/orders', router: require('./orders') }]
app.get('/health', (req, res) => res.end())
// app.get('/old', old)
app.use(gate)
parts.forEach((part) => app.use(part.path, part.router))
app.get(computed(), show)
""",
    "gate.js": "function gate(req, res, next) {\n  req.user ? next() : res.sendStatus(401)\n}\nmodule.exports = gate\n",
    "orders.js": """const router = require('express').Router()
router.route('/').get(list).post(add)
router.put('/:id', change)
module.exports = router
""",
}
FASTIFY = {
    "app.ts": """import Fastify from 'fastify'
import carts from './carts'
const app = Fastify()
app.register(carts, { prefix: '/carts' })
app.register(async (inner) => {
  inner.addHook('onRequest', inner.authenticate)
  inner.get('/stats', async () => 1)
}, { prefix: '/admin' })
""",
    "carts.ts": """import type { FastifyInstance } from 'fastify'
export default async function (f: FastifyInstance) {
  f.get<{ Params: Id }>('/:id', { preHandler: [f.authenticate] }, show)
  f.route({ method: ['PUT', 'POST'], url: '/', handler: save })
}
""",
}
AUTOLOADED = {
    "package.json": '{"dependencies": {"@fastify/autoload": "6"}}',
    "routes/api/autohooks.js": """export default async function (fastify) {
  fastify.addHook('onRequest', async (request, reply) => { if (!request.user) reply.unauthorized() })
}
""",
    "routes/api/tasks/index.js": "module.exports = async (fastify) => {\n  fastify.get('/:id', show)\n}\n",
}
HONO = {
    "app.ts": """import { Hono } from 'hono'
import { books } from './books'
const app = new Hono().basePath('/v1')
app.use('/books/*', bearerAuth({ token }))
app.get('/ping', (c) => c.text('ok')).route('/books', books)
""",
    "books.ts": "import { Hono } from 'hono'\nexport const books = new Hono()\n  .get('/:id{[0-9]+}', show)\n",
}
NEST = {
    "main.ts": "import { NestFactory } from '@nestjs/core'\napp.setGlobalPrefix('api')\n"
    "app.useGlobalGuards(new JwtGuard())\n",
    "cats.ts": """import { Controller } from '@nestjs/common'
@Controller({ path: 'cats', version: '2' })
export class Cats {
  @Public()
  @Get()
  list() {}
  @Delete(':id')
  async delete(@Param('id') id: string) {}
}
""",
}
NEXT = {
    "package.json": '{"dependencies": {"next": "15"}}',
    "middleware.ts": "export { default } from 'next-auth/middleware'\n"
    "export const config = { matcher: ['/team/:path*'] }\n",
    "app/(shop)/team/[id]/page.tsx": "export default function Page() {}\n",
    "app/_drafts/page.tsx": "export default function Page() {}\n",
    "app/api/tags/route.ts": """export async function GET() {}
export async function POST() {
  const session = await auth()
  if (!session) return new Response(null, { status: 401 })
}
""",
    "pages/api/ping.ts": "export default function ping() {}\n",
    "other/package.json": "{}",
    "other/src/pages/Home.tsx": "export default function Home() {}\n",
}
SVELTEKIT = {
    "src/hooks.server.ts": """export const handle = async ({ event, resolve }) => {
  if (event.url.pathname.startsWith('/notes')) {
    if (!event.locals.user) redirect(303, '/login')
  }
  return resolve(event)
}
""",
    "src/routes/(app)/notes/+page.svelte": "<h1>Notes</h1>\n",
    "src/routes/login/+page.server.ts": "export const actions = { default: async () => {} }\n",
    "src/routes/feed/[[page]]/+server.ts": "export const GET: RequestHandler = () => json([])\n",
}
NUXT = {
    "package.json": '{"dependencies": {"nuxt": "4"}}',
    "app/pages/me/index.vue": "<script setup>\ndefinePageMeta({ middleware: 'auth' })\n</script>\n",
    "server/api/todos/[id].patch.ts": "export default eventHandler(async (e) => { await requireUserSession(e) })\n",
}
BROWSER = {
    "App.tsx": """import { Route } from 'react-router-dom'
const all = <Route path="/shop" element={<Shell />}><Route path=":id" element={<Item />} /></Route>
""",
    "router.js": """import { createRouter } from 'vue-router'
const routes = [{ path: '/help', component: Help, children: [{ path: 'faq', component: Faq }] }]
""",
    "post.tsx": "export const Route = createFileRoute('/_shell/posts/$postId')({})\n",
}
TABLES = {
    "schema.prisma": """model Pet {
  id      Int    @id
  ownerId Int    @map("owner_id") // who feeds it
  mother  Pet?   @relation(fields: [ownerId], references: [id])
  @@map("pets")
}
""",
    "drizzle.ts": """import { pgTable } from 'drizzle-orm/pg-core'
const stamps = { madeAt: timestamp('made_at') }
export const toys = pgTable('toys', (t) => ({ id: t.serial().primaryKey(), ...stamps }))
""",
    "entity.ts": """import { Entity } from 'typeorm'
abstract class Base { @PrimaryGeneratedColumn() id: number }
@Entity()
export class VetVisit extends Base {
  @Column({ name: 'paid_at' }) paidAt: Date
  @ManyToOne(() => Vet) vet: Vet
  @OneToMany(() => Note, (note) => note.visit) notes: Note[]
}
""",
    "model.js": """const Category = sequelize.define('Category', { shortName: STRING },
  { underscored: true, updatedAt: false })
Category.belongsTo(Shelf)
""",
}


@pytest.mark.parametrize(
    ("texts", "routes"),
    [
        (EXPRESS, {"GET /health", "GET /api/orders gate", "POST /api/orders gate", "PUT /api/orders/{id} gate"}),
        (
            FASTIFY,
            {"GET /carts/{id} f.authenticate", "PUT /carts", "POST /carts", "GET /admin/stats inner.authenticate"},
        ),
        (AUTOLOADED, {"GET /api/tasks/{id} request.user"}),
        (HONO, {"GET /v1/ping", "GET /v1/books/{id} bearerAuth"}),
        (NEST, {"GET /api/v2/cats", "DELETE /api/v2/cats/{id} JwtGuard"}),
        (NEXT, {"GET /team/{id} auth", "GET /api/tags", "POST /api/tags auth", "ANY /api/ping"}),
        (SVELTEKIT, {"GET /notes locals.user", "POST /login", "GET /feed/{page}"}),
        (NUXT, {"GET /me auth", "PATCH /api/todos/{id} requireUserSession"}),
        (BROWSER, {"GET /shop", "GET /shop/{id}", "GET /help/faq", "GET /posts/{postId}"}),
    ],
)
def test_routes_have_their_prefixes_and_guards(texts, routes):
    assert routes_of(texts) == routes


def test_a_computed_path_is_unresolved():
    assert [(each.kind, each.file, each.line) for each in system_of(EXPRESS).unresolved] == [("route", "app.js", 9)]


def test_tables_are_named_as_in_the_database():
    assert {table.name: set(table.columns) for table in system_of(TABLES).tables} == {
        "pets": {"id", "owner_id"},
        "toys": {"id", "made_at"},
        "vet_visit": {"id", "paid_at", "vetId"},
        "categories": {"id", "short_name", "shelf_id", "created_at"},
    }


CLIENT = {
    "web/client.ts": "import axios from 'axios'\nconst http = axios.create({ baseURL: '/api' })\nexport default http\n",
    "web/orders.ts": """import http from './client'
http.get<Order[]>('orders?page=1')
fetch(`${origin}/api/orders/${isNew ? '' : order.id}`, { method: isNew ? 'POST' : 'PUT' })
http.delete('/orders/' + id)
fetch('https://hooks.example.com/api/orders/s3cret')
cache.get('/api/orders')
fetch(next)
""",
}


def test_calls_reach_their_routes_or_are_unresolved():
    system = system_of(EXPRESS | CLIENT)
    assert [(call.line, call.method, call.path) for call in system.calls] == [
        (2, "GET", "/api/orders"),
        (3, "POST", "/api/orders"),
        (3, "PUT", "/api/orders/{id}"),
    ]
    assert sorted(each.line for each in system.unresolved if each.kind == "call") == [4, 7]


def test_the_path_on_another_host_is_not_kept():
    assert "s3cret" not in repr(facts_of("orders.ts", CLIENT["web/orders.ts"]))


@pytest.mark.parametrize("texts", [EXPRESS, FASTIFY, HONO, NEST, NEXT, SVELTEKIT, NUXT, BROWSER, TABLES, CLIENT])
def test_a_half_written_file_gives_no_line_beyond_its_end(texts):
    for path, text in texts.items():
        for end in range(0, len(text), 7):
            for cut in (text[:end], text[:end] + text[end + 5 :]):
                assert all(getattr(fact, "line", 0) <= cut.count("\n") + 1 for fact in facts_of(path, cut).system)
