import Game

/-- The Grundy value is the least natural number that is not the value of an option. -/
inductive HasValue (game : Game P) : P → Nat → Prop
  | mex (value : P → Nat) :
    (∀ q, game.move p q → HasValue game q (value q)) →
    (∀ q, game.move p q → value q ≠ n) →
    (∀ m, m < n → ∃ q, game.move p q ∧ value q = m) → HasValue game p n
