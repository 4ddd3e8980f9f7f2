"""An allow-list for SQL that a model wrote: one statement, named relations, known syntax and known functions.

It is the first of two defences. The database must refuse by itself whatever a flaw here lets through.
"""

import logging
from dataclasses import dataclass
from typing import Any

import sqlglot
from sqlglot import exp
from sqlglot.errors import ErrorLevel, SqlglotError
from sqlglot.optimizer.normalize_identifiers import normalize_identifiers

MAX_CHARACTERS = 4000

# sqlglot logs the text of any statement that it does not understand, and that text may hold what a user wrote.
logging.getLogger("sqlglot").setLevel(logging.ERROR)

# Names of sqlglot's node classes. Whatever is not here is refused, so a new release cannot widen the list.
_SYNTAX = """
    Select Subquery Union Intersect Except With CTE From Join Lateral Where Group Rollup Having Order Ordered Limit
    Offset Fetch LimitOptions Distinct Values Table TableAlias Alias Column Identifier Star Paren Tuple Array Bracket
    Literal Boolean Null Var Interval Cast DataType DataTypeParam Case If Window WindowSpec Filter WithinGroup
    And Or Not EQ NEQ GT GTE LT LTE Is NullSafeEQ NullSafeNEQ In Between Exists Any All Like ILike Escape
    RegexpLike RegexpILike Add Sub Mul Div IntDiv Mod Neg DPipe ArrayContainsAll ArrayContainedBy ArrayOverlaps
"""
_FUNCTIONS = """
    Count Sum Avg Min Max Stddev StddevPop StddevSamp Variance VariancePop Median Mode PercentileCont PercentileDisc
    LogicalAnd LogicalOr GroupConcat ArrayAgg RowNumber Rank DenseRank PercentRank CumeDist Ntile Lag Lead FirstValue
    LastValue Abs Sign Round Trunc Floor Ceil Sqrt Greatest Least Coalesce Nullif
    Lower Upper Initcap Length Trim Left Right Substring StrPosition Replace SplitPart Concat ConcatWs StartsWith
    CurrentDate CurrentTimestamp Extract Date DateTrunc TimestampTrunc DateAdd DateSub DateDiff DateFromParts LastDay
    Year Quarter Month Week Day DayOfWeek DayOfMonth TimeToStr ToChar StrToDate TsOrDsToDate TsOrDsToTimestamp
    Unnest Explode ArraySize ArrayContains ArrayAppend ArrayRemove ArrayConcat ArrayToString
    GenerateSeries ExplodingGenerateSeries
"""
_ALLOWED = frozenset((_SYNTAX + _FUNCTIONS).split())
_OTHER_FUNCTIONS = frozenset({"age", "cardinality", "make_date", "date_part", "all", "julianday", "datetime"})
"""Those that sqlglot has no class for."""
_SQLITE_CLASSES = """
    AtTimeZone CurrentTime Format Typeof Hex Unicode Chr Pow Ln Log Exp Rand Glob Collate NthValue
    JSONExtract JSONExtractScalar JSONPath JSONPathRoot JSONPathKey JSONPathSubscript
"""
_SQLITE_FUNCTIONS = "date time strftime unixepoch timediff printf total"
"""These two are for SQLite alone, whose connection bounds a value's size. Elsewhere a name may mean anything."""
_TYPES = """
    BOOLEAN SMALLINT INT BIGINT UBIGINT DECIMAL FLOAT DOUBLE CHAR VARCHAR TEXT
    DATE TIME DATETIME TIMESTAMP INTERVAL ARRAY
"""
_WRITE_CLAUSES = {"this", "expression", "expressions", "where", "with_"}


class Forbidden(Exception):
    """Its message says, in English, what the statement may not do."""


@dataclass(frozen=True)
class Guard:
    dialect: str
    """One of sqlglot's: "postgres", "mysql", "sqlite"."""
    relations: frozenset[str]
    """As the database stores their names. One in another schema is "schema.name"."""
    writes: bool = False
    """Whether the statement itself may be a plain INSERT, UPDATE or DELETE. Nothing within it ever may."""

    def checked(self, sql: str) -> Any:
        """The statement's syntax tree. Run `sql(tree)`, never the original text, so that what runs is what passed."""
        statement = self._parsed(sql)
        is_write = self.writes and isinstance(statement, exp.Insert | exp.Update | exp.Delete)
        if not (is_write or isinstance(statement, exp.Query)):
            raise Forbidden(f"only {'SELECT, INSERT, UPDATE or DELETE' if self.writes else 'SELECT'} is allowed")
        if is_write:
            self._check_write(statement)
        target = statement.this if is_write and isinstance(statement.this, exp.Schema) else None
        for node in statement.walk():
            if not (is_write and (node is statement or node is target)):
                self._check(node)
        return statement

    def capped(self, query: Any, rows: int) -> Any:
        """A checked query with a LIMIT of at most `rows`, so that the database sends no more than is wanted."""
        clause = query.args.get("limit")
        count = clause and (clause.args.get("count") or clause.expression)
        if isinstance(count, exp.Literal) and count.is_int and int(count.name) <= rows:
            return query
        return query.limit(rows)

    def sql(self, statement: Any) -> str:
        return statement.sql(dialect=self.dialect, comments=False, unsupported_level=ErrorLevel.IGNORE)

    def _parsed(self, sql: str) -> Any:
        if len(sql) > MAX_CHARACTERS:
            raise Forbidden(f"it is longer than {MAX_CHARACTERS} characters")
        try:
            parsed = [each for each in sqlglot.parse(sql, self.dialect) if each and not isinstance(each, exp.Semicolon)]
            if len(parsed) != 1:
                raise Forbidden("it must be exactly one statement")
            self.sql(parsed[0])  # A tree too deep to be written out again is refused here.
            return normalize_identifiers(parsed[0], dialect=self.dialect)
        except Forbidden:
            raise
        except Exception as error:  # sqlglot meets odd input with its own errors, but also with Python's.
            detail = str(error).partition("\n")[0][:200] if isinstance(error, SqlglotError) else "it is malformed"
            raise Forbidden(f"it cannot be parsed: {detail}") from error

    def _check_write(self, statement: Any) -> None:
        if clauses := {name for name, value in statement.args.items() if value} - _WRITE_CLAUSES:
            raise Forbidden(f"a write may not have {min(clauses).strip('_').upper()}")
        table = statement.this.this if isinstance(statement.this, exp.Schema) else statement.this
        if not isinstance(table, exp.Table) or _full_name(table) not in self.relations or table.args.get("joins"):
            raise Forbidden(f"a write must be to one of: {', '.join(sorted(self.relations))}")
        if _ctes_above(table) & self.relations:
            raise Forbidden("a WITH may not take the name of the table that is written")

    def _check(self, node: Any) -> None:
        kind = type(node).__name__
        is_sqlite = self.dialect == "sqlite"
        if isinstance(node, exp.Anonymous):
            name = node.name.lower() if isinstance(node.this, str) else ""
            allowed = name in _OTHER_FUNCTIONS or (is_sqlite and name in _SQLITE_FUNCTIONS.split())
        else:
            allowed = kind in _ALLOWED or (is_sqlite and kind in _SQLITE_CLASSES.split())
        if not allowed:
            is_function = isinstance(node, exp.Func)
            name = node.name if isinstance(node, exp.Anonymous) else node.sql_name() if is_function else kind.upper()
            raise Forbidden(f"{'the function ' if is_function else ''}{name[:60]} is not allowed")
        if fault := self._fault(node):
            raise Forbidden(fault)

    def _fault(self, node: Any) -> str:
        match node:
            case exp.Table(this=exp.Identifier()) if _full_name(node) not in self.relations | _ctes_above(node):
                return f"there is no table {_full_name(node)[:60]}; use {', '.join(sorted(self.relations))}"
            case exp.Table() if node.db and not isinstance(node.this, exp.Identifier):
                return "a function may not be named with its schema"
            case exp.With() if node.recursive:
                return "RECURSIVE is not allowed"
            case exp.DataType() if node.this.name not in _TYPES.split():
                return f"the type {self.sql(node)[:60]} is not allowed"
            case exp.Var() if not node.name.replace("_", "").isalnum():  # Written out unquoted.
                return f"{node.name[:60]} is not a keyword"
            case exp.Interval(this=exp.Literal()) if "'" in node.name or "\\" in node.name:
                return "an interval may not hold a quotation mark"
            case exp.Column() if node.table and _calls_function(node):
                return f"{node.table}.{node.name} is not a column; name the columns in the alias"
        return ""


def _full_name(table: exp.Table) -> str:
    return ".".join(part.name for part in table.parts)


def _ctes_above(node: Any) -> set[str]:
    """The WITH names that a table can mean. Within a WITH's own body, only the earlier ones are in scope."""
    names: set[str] = set()
    while parent := node.parent:
        if isinstance(parent, exp.With):
            names |= {each.alias for each in parent.expressions[: node.index]}
        elif (clause := parent.args.get("with_")) and clause is not node:
            names |= {each.alias for each in clause.expressions}
        node = parent
    return names


def _calls_function(column: exp.Column) -> bool:
    """Where `n` is a function's rows, Postgres reads `n.pg_sleep` as `pg_sleep(n)`."""
    for alias in column.root().find_all(exp.TableAlias):
        source = alias.parent
        is_function = isinstance(source, exp.Func) or (source and isinstance(source.this, exp.Func))
        names = [each.name for each in alias.columns] or [alias.name]
        if is_function and alias.name == column.table and column.name not in (*names, "*"):
            return True
    return False
