"""Turns what the system and Arrow raise while reading into messages for the user."""

from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow as pa

from clfreport_gui.inputs.read.store import damaged
from clfreport_gui.messages import UserError, tr


@contextmanager
def plain_errors(name: str) -> Iterator[None]:
    try:
        yield
    except MemoryError as error:
        raise UserError(
            tr(
                "There is not enough memory to open {file}. Close other programs, or save fewer columns.",
                file=name,
            )
        ) from error
    except RecursionError as error:
        raise UserError(tr("{file} is nested too deeply. Save it with one sample a row.", file=name)) from error
    except FileNotFoundError as error:
        raise UserError(tr("{file} does not exist. Check its name and folder.", file=error.filename)) from error
    except (OSError, UnicodeDecodeError, pa.ArrowException) as error:
        if cause := getattr(error, "strerror", None):
            raise UserError(
                tr(
                    "{file} cannot be read ({cause}). Check that you may read it and no program locks it.",
                    file=name,
                    cause=cause,
                )
            ) from error
        raise damaged(name, error) from error
