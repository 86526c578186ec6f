from django.apps import apps

from apps.core.database import fetch


def all_rows():
    tables = [model._meta.db_table for model in apps.get_models()]
    return {(table, row) for table in tables for (row,) in fetch(f"SELECT row::text FROM {table} row")}
