"""Django's PostgreSQL backend, with the session's settings made by a statement. PgBouncer refuses them as `options`."""

from django.db.backends.postgresql import base

#: What the URL's own `options` have set stays.
_SET = """
    SELECT set_config(name, value, false) FROM unnest(%s::text[], %s::text[]) wanted(name, value)
    WHERE strpos(%s, name || '=') = 0
"""


class DatabaseWrapper(base.DatabaseWrapper):
    def init_connection_state(self) -> None:
        super().init_connection_state()
        wanted, own = self.settings_dict["SESSION_SETTINGS"], self.settings_dict["OPTIONS"].get("options", "")
        self.connection.execute(_SET, [list(wanted), list(wanted.values()), own])
