"""A duel of spells. A state is a frozen dataclass of numbers and a frozenset of timed effects."""

from dataclasses import dataclass, replace
from enum import Enum


class Spell(Enum):
    MISSILE, DRAIN, SHIELD, POISON, RECHARGE = 53, 73, 113, 173, 229


TURNS = {Spell.SHIELD: 6, Spell.POISON: 6, Spell.RECHARGE: 5}


@dataclass(frozen=True, slots=True)
class Duel:
    health: int = 50
    mana: int = 500
    enemy: int = 55
    effects: frozenset[tuple[Spell, int]] = frozenset()
    last: Spell | None = None

    @property
    def active(self):
        return dict(self.effects)

    def tick(self):
        return replace(
            self,
            mana=self.mana + 101 * (Spell.RECHARGE in self.active),
            enemy=self.enemy - 3 * (Spell.POISON in self.active),
            effects=frozenset((spell, left - 1) for spell, left in self.effects if left > 1),
        )

    def cast(self, spell):
        after = replace(self, mana=self.mana - spell.value, last=spell)
        match spell:
            case Spell.MISSILE:
                return replace(after, enemy=after.enemy - 4)
            case Spell.DRAIN:
                return replace(after, enemy=after.enemy - 2, health=after.health + 2)
            case _:
                return replace(after, effects=after.effects | {(spell, TURNS[spell])})


start = Duel()


def moves(duel):
    duel = duel.tick()
    for spell in Spell:
        if spell.value <= duel.mana and spell not in duel.active:
            after = duel.cast(spell).tick()
            harm = 1 if Spell.SHIELD in after.active else 8
            if after.enemy <= 0 or after.health > harm:
                yield replace(after, health=after.health - harm)


def cost(duel, after):
    return after.last.value


def is_goal(duel):
    return duel.enemy <= 0
