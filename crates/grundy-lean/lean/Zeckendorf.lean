namespace Zeckendorf

/-- What digits are worth, from the last, if the places are worth `a`, `b`, `a + b` and so on. -/
def worth (a b : Nat) : List Bool → Nat
  | [] => 0
  | digit :: others => digit.toNat * a + worth b (a + b) others

/-- No two ones are neighbours. -/
def IsSparse : List Bool → Prop
  | [] => True
  | digit :: others => (digit && others.headD false) = false ∧ IsSparse others

def next : List Bool → List Bool
  | [] => [true]
  | digit :: others => bif digit || others.headD false then false :: next others else true :: others

/-- A number's digits, from the last. `digits_spec` below says that they are the right ones. -/
def digits : Nat → List Bool
  | 0 => []
  | n + 1 => next (digits n)

theorem worth_add (a b c d : Nat) (ds) : worth (a + c) (b + d) ds = worth a b ds + worth c d ds := by
  induction ds generalizing a b c d with
  | nil => rfl
  | cons digit ds others => have := others b (a + b) d (c + d); grind [worth]

theorem next_spec (ds) (sparse : IsSparse ds) : IsSparse (next ds) ∧ worth 1 2 (next ds) = worth 1 2 ds + 1 ∧
    worth 1 1 (next ds) + (ds.headD false).toNat = worth 1 1 ds + 1 := by
  have shifted := worth_add 1 2 1 1
  induction ds with
  | nil => simp [next, IsSparse, worth]
  | cons digit ds others =>
    have := others sparse.2
    cases digit <;> cases h : ds.headD false <;> simp_all [next, IsSparse, worth] <;> omega

/-- They write `n` as a sum of 1, 2, 3, 5, 8 and so on, with no two neighbours. -/
theorem digits_spec (n : Nat) : worth 1 2 (digits n) = n ∧ IsSparse (digits n) := by
  induction n with
  | zero => exact ⟨rfl, trivial⟩
  | succ n earlier => have := next_spec _ earlier.2; exact ⟨by rw [digits]; omega, this.1⟩

/-- What the last 1 is worth. -/
def least (a b : Nat) : List Bool → Nat
  | [] => 0
  | digit :: others => bif digit then a else least b (a + b) others

end Zeckendorf

/-- What a number's other digits spell, and its last digit. -/
def Py.zeckendorf (n : Nat) : Nat × Bool :=
  (Zeckendorf.worth 1 2 (Zeckendorf.digits n).tail, (Zeckendorf.digits n).headD false)

/-- Grundy's `zeckendorf(n)[-1]`, for a positive number. -/
def Py.leastZeckendorf (n : Int) : Int := Zeckendorf.least 1 2 (Zeckendorf.digits n.natAbs)

/-- Grundy's `len(zeckendorf(n))`, for a number that is not negative. -/
def Py.zeckendorfCount (n : Int) : Int := (Zeckendorf.digits n.natAbs).count true
