/-- A number in base 2: what its other digits spell, and its last digit. -/
def Py.binary (n : Nat) : Nat × Bool := (n / 2, n % 2 == 1)

/-- The state after the last `places` digits of some numbers, from state 0 and the most significant.
Bit `i` of a letter is the digit of the `i`th number. -/
def Py.stateAfter (split : Nat → Nat × Bool) (table : List (List Nat)) (numbers : List Nat) : Nat → Nat
  | 0 => 0
  | places + 1 =>
    let before := Py.stateAfter split table (numbers.map fun n => (split n).1) places
    let letter := numbers.foldr (fun n others => 2 * others + (split n).2.toNat) 0
    (table.getD before []).getD letter 0

/-- Grundy's `automaton`. No number has more digits than the sum of all, and leading zeros stay in state 0. -/
def Py.automaton (split : Nat → Nat × Bool) (table : List (List Nat)) (outputs numbers : List Int) : Int :=
  let naturals := numbers.map Int.toNat
  if numbers.any (· < 0) then 0 else outputs.getD (Py.stateAfter split table naturals naturals.sum) 0
