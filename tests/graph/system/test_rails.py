"""Routes, guards and tables of a Rails application."""

from tests.support.systems import system_of

ROUTES = {
    "config/routes.rb": """Rails.application.routes.draw do
  root "posts#index"
  concern(:liked) { resource :like, only: :create }
  resources :posts, only: %i[index show], concerns: :liked do
    member { post :publish }
    get "search(/:page)", on: :collection
    resources :notes, only: [:create, # a comment
                             :destroy], shallow: true
  end
  namespace :admin do
    match "stats" => "reports#show", via: [:get, :post]
  end
  authenticate :user do
    mount Jobs::Web => "/jobs"
  end
  get "#{prefix}/old", to: redirect("/")
end
""",
    "app/controllers/concerns/login.rb": "module Login\n  included do\n    before_action :require_login\n  end\nend\n",
    "app/controllers/application_controller.rb": "class ApplicationController\n  include Login\nend\n",
    "app/controllers/posts_controller.rb": """class PostsController < ApplicationController
  skip_before_action :require_login, except: :publish
  before_action :set_current_user
  before_action :authorize, only: [:show]
end
""",
    "app/controllers/admin/base_controller.rb": """class Admin::BaseController < ApplicationController
  before_action :require_admin
end
""",
    "app/controllers/admin/reports_controller.rb": "module Admin\n  class ReportsController < BaseController; end\nend",
}
TABLES = {
    "db/migrate/1_start.rb": """class Start < ActiveRecord::Migration[7.1]
  def up
    create_table :people do |t|
      t.string :name, :nick
      t.references :team, null: false
      t.index :name
    end
    rename_column :people, :nick, :handle
    remove_column :people, :name, :string
  end

  def down
    drop_table :people
  end
end
""",
    "app/models/person.rb": "class Person < ApplicationRecord\nend\n",
    "app/models/admin.rb": "class Admin < Person\nend\n",
    "app/models/failure.rb": "class Failure < StandardError\nend\n",
    "app/jobs/invite.rb": "Admin.create!(handle: 'a')\n",
}


def test_routes_have_whole_paths_and_the_filters_left_for_their_actions():
    system = system_of(ROUTES)
    assert {f"{route.method} {route.path}": route.guards for route in system.routes} == {
        "GET /": (),
        "GET /posts": (),
        "GET /posts/search": (),
        "GET /posts/{id}": ("authorize",),
        "POST /posts/{id}/publish": ("require_login",),
        "POST /posts/{post_id}/like": (),
        "POST /posts/{post_id}/notes": (),
        "DELETE /notes/{id}": (),
        "GET /admin/stats": ("require_login", "require_admin"),
        "POST /admin/stats": ("require_login", "require_admin"),
        "ANY /jobs": ("authenticate",),
    }
    assert next(route.handler for route in system.routes if "stats" in route.path) == "Admin.ReportsController.show"
    assert [each.line for each in system.unresolved] == [16]


def test_migrations_give_the_columns_and_subclasses_share_a_table():
    (table,) = system_of(TABLES).tables
    assert (table.name, table.columns, table.file) == ("people", ("id", "handle", "team_id"), "app/models/person.rb")
    assert ("app/jobs/invite.rb", 1, "write") in [(use.file, use.line, use.access) for use in table.uses]


def test_the_schema_outranks_the_migrations():
    schema = 'ActiveRecord::Schema.define do\n  create_table "people", id: false do |t|\n    t.text "bio"\n  end\nend\n'
    assert [table.columns for table in system_of({**TABLES, "db/schema.rb": schema}).tables] == [("bio",)]


def test_the_gemfile_names_the_resources_of_a_rails_app():
    gems = 'gem "pg"\n# gem "mysql2"\ngroup :test do\n  gem "sqlite3"\nend\n'
    system = system_of({"Gemfile": gems, "config/application.rb": 'require "rails/all"\n'})
    assert [app.framework for app in system.apps] == ["Rails"]
    assert [resource.id for resource in system.resources] == ["postgres"]
