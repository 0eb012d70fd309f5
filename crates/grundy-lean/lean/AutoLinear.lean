import AutoSimulation

/-! Linear forms. A state is the form's value on the digits so far, with what that gains from
another digit. Finitely many are enough, since only the sign or the remainder is wanted. -/

noncomputable section
namespace Automata

def dot : List Int → List Nat → Int
  | c :: cs, x :: xs => c * x + dot cs xs
  | _, _ => 0

/-- What a column of digits adds. -/
def dotBits : List Int → Nat → Int
  | [], _ => 0
  | c :: cs, letter => c * (letter % 2 : Nat) + dotBits cs (letter / 2)

def tally (N : Numeration) (cs : List Int) (xs : List Nat) : Int × Int :=
  (dot cs xs, dot cs (xs.map N.gain))

def push (sparse : Bool) (p : Int × Int) (added : Int) : Int × Int :=
  (Int.add (Int.add p.1 p.2) added, Int.add (Bool.rec (Int.add p.1 p.2) p.1 sparse) added)

theorem push_eq : push sparse p added = (p.1 + p.2 + added, (bif sparse then p.1 else p.1 + p.2) + added) := by
  cases sparse <;> rfl

theorem tally_eq (N : Numeration) (cs : List Int) (xs : List Nat) :
    tally N cs xs = push N.sparse (tally N cs (xs.map N.rest)) (dotBits cs (N.column xs)) := by
  simp only [tally, push_eq, Prod.mk.injEq]
  induction cs generalizing xs with
  | nil => simp [dot, dotBits]
  | cons c cs others =>
    cases xs with
    | nil => simpa [dot, dotBits, Numeration.column] using others []
    | cons x xs =>
      have value := congrArg (fun n : Nat => c * n) (N.value x)
      have gain := congrArg (fun n : Nat => c * n) (N.gain_eq x)
      have := others xs
      simp only [dot, dotBits, List.map_cons, N.column_div, N.column_mod]
      cases sparse : N.sparse <;>
        simp only [sparse, cond_true, cond_false, Int.natCast_add, Int.mul_add] at * <;> omega

theorem dot_zeros : dot cs (List.replicate k 0) = 0 := by
  induction cs generalizing k <;> cases k <;> simp [dot, List.replicate_succ, *]

/-- Labels are natural numbers, so the odd ones stand for the negative integers. -/
def unfold (n : Nat) : Int :=
  strictly (Nat.div n 2) fun half => Bool.rec (.negSucc half) (.ofNat half) (Nat.beq (Nat.mod n 2) 0)

def Witness.pair (W : Witness) (s : Nat) : Int × Int := (unfold (W.first s), unfold (W.second s))

/-- The labels follow the form, but for differences that `alike` overlooks. -/
def Witness.tallies (W : Witness) (N : Numeration) (C : Automaton) (cs : List Int)
    (alike : Int × Int → Int × Int → Bool) (test : Int → Bool) : Bool :=
  both (alike (0, 0) (W.pair 0)) <| W.checks N cs.length C
    (fun s l t => alike (push N.sparse (W.pair s) (dotBits cs l)) (W.pair t)) fun s => test (W.pair s).1

theorem Witness.tallied {W : Witness} (checked : W.tallies N C cs alike test = true)
    (keeps : ∀ p q r l, alike p q = true → alike (push N.sparse q (dotBits cs l)) r = true →
      alike (push N.sparse p (dotBits cs l)) r = true)
    (tells : ∀ p q, alike p q = true → test q.1 = test p.1) (length : xs.length = cs.length) :
    Decides N C xs (test (dot cs xs) = true) := by
  simp only [tallies, both_eq, Bool.and_eq_true] at checked
  refine W.sound checked.2 (fun xs s => alike (tally N cs xs) (W.pair s) = true)
    (by simpa [tally, dot_zeros] using checked.1) ?_ length fun s meant => by rw [tells _ _ meant]; rfl
  exact fun xs s t _ meant edge => tally_eq N cs xs ▸ keeps _ _ _ _ meant edge

/-- The most that a column can add. -/
def rise : List Int → Int
  | [] => 0
  | c :: cs => max c 0 + rise cs

/-- The most that it can take away. -/
def fall : List Int → Int
  | [] => 0
  | c :: cs => max (-c) 0 + fall cs

theorem dotBits_bounds (cs : List Int) (l : Nat) :
    -fall cs ≤ dotBits cs l ∧ dotBits cs l ≤ rise cs ∧ 0 ≤ fall cs ∧ 0 ≤ rise cs := by
  induction cs generalizing l with
  | nil => simp [fall, rise, dotBits]
  | cons c cs others =>
    have := others (l / 2)
    rcases Nat.mod_two_eq_zero_or_one l with h | h <;> simp only [fall, rise, dotBits, h] <;> omega

/-- Equal, or both so far on one side of `bound` that no digits bring them back. -/
def sameSide (cs : List Int) (bound : Int) (p q : Int × Int) : Bool :=
  let above (p : Int × Int) := both (max (2 * fall cs) (bound + 1) ≤ p.1) (fall cs ≤ p.2)
  let below (p : Int × Int) := both (p.1 ≤ min (-2 * rise cs) (bound - 1)) (p.2 ≤ -rise cs)
  both (above q) (above p) || both (below q) (below p) || both (p.1 = q.1) (p.2 = q.2)

/-- `C` compares the form with `bound`, and gives the answers for less, equal and greater. -/
def Witness.compares (W : Witness) (N : Numeration) (C : Automaton) (cs : List Int) (bound : Int)
    (less equal greater : Bool) : Bool :=
  W.tallies N C cs (sameSide cs bound) fun v =>
    if v < bound then less else if v = bound then equal else greater

/-- A comparison, by its answers for less, equal and greater. -/
structure Orders (R : Int → Int → Prop) (less equal greater : Bool) : Prop where
  iff : ∀ a b, R a b ↔ (if a < b then less else if a = b then equal else greater) = true

theorem Orders.Equal : Orders (· = ·) false true false := ⟨by grind⟩
theorem Orders.NotEqual : Orders (· ≠ ·) true false true := ⟨by grind⟩
theorem Orders.Less : Orders (· < ·) true false false := ⟨by grind⟩
theorem Orders.AtMost : Orders (· ≤ ·) true true false := ⟨by grind⟩
theorem Orders.Greater : Orders (· > ·) false false true := ⟨by grind⟩
theorem Orders.AtLeast : Orders (· ≥ ·) false true true := ⟨by grind⟩

theorem Orders.decides {W : Witness} (orders : Orders R less equal greater)
    (checked : W.compares N C cs bound less equal greater = true) (xs : List Nat)
    (length : xs.length = cs.length) (form : Int) (is : dot cs xs = form) (same : a - b = form - bound) :
    Decides N C xs (R a b) := by
  refine .of ?_ (W.tallied checked ?_ ?_ length)
  · rw [orders.iff]; grind
  · intro p q r l
    have := dotBits_bounds cs l
    simp only [sameSide, push_eq, both_eq, Bool.and_eq_true, Bool.or_eq_true, decide_eq_true_eq,
      Int.max_le, Int.le_min]
    rintro (side | ⟨value, gain⟩)
    case inr => rw [value, gain]; exact id
    -- Left to find the side by itself, `omega` takes half a minute.
    refine fun next => .inl (side.imp (fun above => ?_) fun below => ?_) <;> clear side <;>
      generalize N.sparse = sparse at * <;> cases sparse <;> simp only [cond_true, cond_false] at * <;>
      rcases next with (next | next) | next <;> and_intros <;> omega
  · intro p q
    simp only [sameSide, both_eq, Bool.and_eq_true, Bool.or_eq_true, decide_eq_true_eq,
      Int.max_le, Int.le_min]
    grind

/-- `C` accepts where the form and a constant leave the remainder `wanted`. -/
def Witness.divides (W : Witness) (N : Numeration) (C : Automaton) (cs : List Int)
    (constant modulus wanted : Int) : Bool :=
  W.tallies N C cs (fun p q => both (p.1 % modulus = q.1) (p.2 % modulus = q.2))
    fun v => (v + constant) % modulus = wanted

theorem Decides.remainder {W : Witness} (checked : W.divides N C cs constant modulus wanted = true)
    (xs : List Nat) (length : xs.length = cs.length) (form : Int) (is : dot cs xs = form)
    (same : a = form + constant) : Decides N C xs (a % modulus = wanted) := by
  refine .of (by simp [same, is]) (W.tallied checked ?_ ?_ length)
  · intro (a, b) (c, d) (e, f) l
    simp only [push_eq, both_eq, Bool.and_eq_true, decide_eq_true_eq]
    rintro ⟨rfl, rfl⟩ ⟨rfl, rfl⟩
    have sum x : (a % modulus + b % modulus + x) % modulus = (a + b + x) % modulus := by
      rw [← Int.emod_add_emod, ← Int.add_emod, Int.emod_add_emod]
    cases N.sparse <;> simp [sum]
  · intro p q
    simp only [both_eq, Bool.and_eq_true, decide_eq_true_eq]
    exact fun same => by simp [← same.1]

end Automata
end
