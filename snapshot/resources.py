"""The databases, queues and services that are known by name, and the signs that a project uses one."""

from typing import NamedTuple


class Known(NamedTuple):
    """All but the id and the name are lists, parted by spaces."""

    id: str
    name: str
    packages: str  # as they are imported, in any language
    dialects: str = ""  # URL schemes, and what ORMs call it
    drivers: str = ""  # dependencies that a framework loads, so that no import shows them
    images: str = ""  # of containers
    hosts: str = ""
    sites: str = ""  # hosts that count only in a call, since pages link to them too
    settings: str = ""  # a word in the names of its settings


KNOWN = (
    Known(
        "postgres",
        "PostgreSQL",
        "package:postgres PostgresNIO FluentPostgresDriver "
        "psycopg psycopg2 asyncpg pg8000 pg postgres pg-promise @vercel/postgres @neondatabase/serverless "
        "drizzle-orm/pg-core @prisma/adapter-pg github.com/lib/pq github.com/jackc/pgx gorm.io/driver/postgres "
        "org.postgresql tokio_postgres sqlx::postgres sqlx::PgPool diesel::pg Npgsql",
        dialects="postgres postgresql postgis pg pgx",
        drivers="psycopg psycopg2 psycopg2-binary asyncpg pg postgresql",
        images="postgres postgresql postgis pgvector timescaledb",
        settings="POSTGRES",
    ),
    Known(
        "mysql",
        "MySQL",
        "FluentMySQLDriver "
        "pymysql MySQLdb aiomysql mysql mysql2 mariadb @planetscale/database drizzle-orm/mysql-core "
        "github.com/go-sql-driver/mysql gorm.io/driver/mysql com.mysql sqlx::mysql sqlx::MySqlPool",
        dialects="mysql mysql2 mariadb",
        drivers="pymysql mysqlclient mysql mysql2 mysql-connector-j mysql-connector-java mariadb-java-client",
        images="mysql mariadb",
        settings="MYSQL",
    ),
    Known(
        "sqlite",
        "SQLite",
        "package:sqflite package:sqlite3 package:drift GRDB SQLite SQLite3 FluentSQLiteDriver "
        "sqlite3 aiosqlite better-sqlite3 node:sqlite bun:sqlite @libsql/client drizzle-orm/sqlite-core "
        "github.com/mattn/go-sqlite3 modernc.org/sqlite gorm.io/driver/sqlite github.com/glebarez/sqlite rusqlite "
        "sqlx::sqlite sqlx::SqlitePool Microsoft.Data.Sqlite",
        dialects="sqlite sqlite3 better-sqlite3 turso",
        drivers="sqlite3 better-sqlite3 aiosqlite sqlite-jdbc",
    ),
    Known(
        "sqlserver",
        "SQL Server",
        "pymssql mssql tedious gorm.io/driver/sqlserver Microsoft.Data.SqlClient",
        dialects="mssql sqlserver",
        drivers="mssql-jdbc",
    ),
    Known(
        "mongodb",
        "MongoDB",
        "pymongo motor beanie mongoengine mongodb mongoose @nestjs/mongoose go.mongodb.org/mongo-driver "
        "com.mongodb org.springframework.data.mongodb MongoDB.Driver",
        dialects="mongodb",
        drivers="spring-boot-starter-data-mongodb",
        images="mongo mongodb",
        settings="MONGO MONGODB",
    ),
    Known(
        "redis",
        "Redis",
        "Predis Illuminate.Support.Facades.Redis "
        "redis aioredis rq django_redis ioredis bull bullmq @upstash/redis @vercel/kv github.com/redis/go-redis "
        "github.com/go-redis/redis github.com/gomodule/redigo org.springframework.data.redis io.lettuce "
        "org.redisson StackExchange.Redis",
        dialects="redis rediss",
        drivers="django-redis spring-boot-starter-data-redis",
        images="redis valkey redis-stack",
        settings="REDIS",
    ),
    Known("memcached", "Memcached", "pymemcache pylibmc memjs github.com/bradfitz/gomemcache", images="memcached"),
    Known(
        "rabbitmq",
        "RabbitMQ",
        "pika aio_pika amqplib github.com/rabbitmq/amqp091-go github.com/streadway/amqp com.rabbitmq "
        "org.springframework.amqp lapin RabbitMQ.Client",
        dialects="amqp amqps",
        images="rabbitmq",
        settings="RABBITMQ AMQP",
    ),
    Known(
        "kafka",
        "Kafka",
        "kafka aiokafka confluent_kafka kafkajs github.com/segmentio/kafka-go github.com/IBM/sarama "
        "github.com/Shopify/sarama org.apache.kafka org.springframework.kafka rdkafka Confluent.Kafka",
        images="kafka cp-kafka redpanda",
        settings="KAFKA",
    ),
    Known("nats", "NATS", "nats github.com/nats-io/nats.go async_nats", images="nats"),
    Known(
        "elasticsearch",
        "Elasticsearch",
        "elasticsearch elasticsearch_dsl @elastic/elasticsearch github.com/elastic/go-elasticsearch "
        "co.elastic.clients org.elasticsearch org.springframework.data.elasticsearch",
        images="elasticsearch",
        settings="ELASTICSEARCH",
    ),
    Known("meilisearch", "Meilisearch", "meilisearch meilisearch_sdk", images="meilisearch"),
    Known(
        "clickhouse",
        "ClickHouse",
        "clickhouse_connect clickhouse_driver @clickhouse/client",
        images="clickhouse-server",
    ),
    Known(
        "s3",
        "S3",
        "Aws.S3 League.Flysystem.AwsS3V3 "
        "minio s3fs storages.backends.s3 storages.backends.s3boto3 @aws-sdk/client-s3 "
        "github.com/aws/aws-sdk-go-v2/service/s3 github.com/aws/aws-sdk-go/service/s3 github.com/minio/minio-go "
        "software.amazon.awssdk.services.s3 com.amazonaws.services.s3 io.minio aws_sdk_s3",
        dialects="s3",
        images="minio",
        sites="s3.amazonaws.com",
        settings="S3",
    ),
    Known(
        "smtp",
        "Email (SMTP)",
        "PHPMailer Symfony.Component.Mailer Illuminate.Support.Facades.Mail "
        "smtplib aiosmtplib emails flask_mail fastapi_mail django.core.mail nodemailer @nestjs-modules/mailer "
        "net/smtp gopkg.in/gomail.v2 github.com/wneessen/go-mail jakarta.mail javax.mail org.springframework.mail "
        "lettre MailKit System.Net.Mail",
        dialects="smtp smtps",
        images="mailhog mailpit mailcatcher maildev",
        settings="SMTP",
    ),
    Known(
        "stripe",
        "Stripe",
        "stripe @stripe github.com/stripe/stripe-go com.stripe Stripe",
        hosts="api.stripe.com",
        settings="STRIPE",
    ),
    Known(
        "sentry",
        "Sentry",
        "sentry_sdk package:sentry_flutter Sentry sentry @sentry github.com/getsentry/sentry-go io.sentry",
        settings="SENTRY",
    ),
    Known(
        "openai",
        "OpenAI",
        "openai langchain_openai @ai-sdk/openai @langchain/openai github.com/openai/openai-go "
        "github.com/sashabaranov/go-openai com.openai async_openai",
        hosts="api.openai.com",
        settings="OPENAI",
    ),
    Known(
        "anthropic",
        "Anthropic",
        "anthropic langchain_anthropic @anthropic-ai/sdk @ai-sdk/anthropic @langchain/anthropic "
        "github.com/anthropics/anthropic-sdk-go com.anthropic",
        hosts="api.anthropic.com",
        settings="ANTHROPIC",
    ),
    Known(
        "gemini",
        "Gemini",
        "google.genai google.generativeai @google/genai @google/generative-ai @ai-sdk/google",
        hosts="generativelanguage.googleapis.com",
    ),
    Known(
        "slack",
        "Slack",
        "slack_sdk slack_bolt @slack github.com/slack-go/slack com.slack.api",
        hosts="hooks.slack.com slack.com/api",
        settings="SLACK",
    ),
    Known("discord", "Discord", "discord discord.js github.com/bwmarrin/discordgo", hosts="discord.com/api"),
    Known("telegram", "Telegram", "telegram aiogram telegraf grammy", hosts="api.telegram.org"),
    Known(
        "github",
        "GitHub",
        "@octokit octokit github.com/google/go-github octocrab",
        hosts="api.github.com",
        sites="github.com raw.githubusercontent.com",
    ),
    Known("twilio", "Twilio", "twilio com.twilio", hosts="api.twilio.com"),
    Known("sendgrid", "SendGrid", "sendgrid @sendgrid com.sendgrid", hosts="api.sendgrid.com"),
    Known("resend", "Resend", "resend", hosts="api.resend.com"),
    Known("supabase", "Supabase", "supabase @supabase package:supabase_flutter Supabase"),
    Known(
        "firebase",
        "Firebase",
        "firebase firebase_admin firebase-admin com.google.firebase package:firebase_core Firebase FirebaseCore",
    ),
    Known("vercel-blob", "Vercel Blob", "@vercel/blob"),
)

SQL_DATABASES = ("postgres", "mysql", "sqlite", "sqlserver")
NAMES = {known.id: known.name for known in KNOWN}
BY_PACKAGE = {sign: known.id for known in KNOWN for sign in known.packages.split()}
BY_DIALECT = {sign: known.id for known in KNOWN for sign in known.dialects.split()}
BY_DRIVER = {sign: known.id for known in KNOWN for sign in known.drivers.split()}
BY_IMAGE = {sign: known.id for known in KNOWN for sign in known.images.split()}
BY_SETTING_WORD = {sign: known.id for known in KNOWN for sign in known.settings.split()}
BY_SITE = {sign: known.id for known in KNOWN for sign in known.sites.split()}
_BY_HOST = {sign: known.id for known in KNOWN for sign in known.hosts.split()}


def resource_at(host: str, path: str) -> str:
    """The id of the known service at this address, or ""."""
    return _BY_HOST.get(host) or _BY_HOST.get(host + "/".join(path.split("/")[:2]), "")
