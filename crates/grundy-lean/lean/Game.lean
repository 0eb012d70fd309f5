/-- An impartial game on positions of type `P`. -/
structure Game (P : Type) where
  /-- One move leads from the first position to the second. -/
  move : P → P → Prop
  /-- Whether a player who is left here with no move has won. Under normal play, never. -/
  wonAtEnd : P → Prop

/-- There is no move. -/
def Game.IsOver (game : Game P) (p : P) : Prop := ∀ q, ¬ game.move p q

mutual
/-- The player to move can force a win in finitely many moves. -/
inductive Wins (game : Game P) : P → Prop
  | atEnd : game.IsOver p → game.wonAtEnd p → Wins game p
  | byMove : game.move p q → Loses game q → Wins game p
/-- The opponent of the player to move can force a win in finitely many moves. -/
inductive Loses (game : Game P) : P → Prop
  | intro : (game.IsOver p → ¬ game.wonAtEnd p) → (∀ q, game.move p q → Wins game q) → Loses game p
end
