from django.apps import apps

from apps.core.database import fetch


def all_rows():
    tables = [model._meta.db_table for model in apps.get_models()]
    return set(fetch(" UNION ALL ".join(f"SELECT '{table}', row::text FROM {table} row" for table in tables)))
