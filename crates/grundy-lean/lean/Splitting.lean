import Game

/-- Components side by side, under normal play. A move replaces any one of them by its `parts`. -/
def Game.splitting (splits : P → List P → Prop) : Game (List P) where
  move whole next := ∃ before p after parts,
    whole = before ++ p :: after ∧ splits p parts ∧ next = before ++ parts ++ after
  wonAtEnd _ := False
