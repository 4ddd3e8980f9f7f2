from decimal import Decimal

from daykeeper.domain.ledger.budgets import Budget
from daykeeper.domain.ledger.categories import OwnCategory
from daykeeper.tests.support.statements import noted_statements


def test_rows_read_ahead_are_exact_and_give_way_to_a_change(ann):
    amount = Decimal("12345678901234567.10")  # More digits than a float has.
    with ann.keeper.unit(ann.id, lock=True) as unit:
        [budget] = unit.journal.add(Budget, [{"category": "", "amount": amount, "currency": "USD"}])
        unit.read_ahead(Budget, OwnCategory)
        with noted_statements() as statements:
            assert (unit.every(Budget), unit.every(OwnCategory)) == ([budget], [])
        assert not statements
        assert str(unit.every(Budget)[0].amount) == str(amount)

        changed = unit.journal.change(budget, amount=5)
        assert unit.every(Budget) == [changed]
