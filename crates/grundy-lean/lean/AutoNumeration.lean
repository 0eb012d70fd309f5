namespace Automata

/-- A way to write each natural number with the digits 0 and 1. -/
structure Numeration where
  /-- Whether two ones may not be neighbours. -/
  sparse : Bool
  /-- The last digit. -/
  last : Nat → Bool
  /-- The number that the other digits spell. -/
  rest : Nat → Nat
  /-- What a number gains when a 0 is written after it. -/
  gain : Nat → Nat
  value : ∀ n, n = rest n + gain (rest n) + (last n).toNat
  gain_eq : ∀ n, gain n = bif sparse then rest n + (last n).toNat else n
  apart : ∀ n, (sparse && last (rest n) && last n) = false
  extend : ∀ m digit, (sparse && last m && digit) = false → ∃ n, rest n = m ∧ last n = digit

def binary : Numeration where
  sparse := false
  last n := n % 2 == 1
  rest n := n / 2
  gain n := n
  value n := by rcases Nat.mod_two_eq_zero_or_one n with h | h <;> simp [h] <;> omega
  gain_eq _ := rfl
  apart _ := rfl
  extend m digit _ := ⟨2 * m + digit.toNat, by cases digit <;> simp <;> omega⟩

namespace Numeration
variable (N : Numeration)

@[simp] theorem rest_zero : N.rest 0 = 0 := by have := N.value 0; omega

@[simp] theorem last_zero : N.last 0 = false := by
  have := N.value 0
  cases h : N.last 0 <;> simp [h] at this ⊢

@[simp] theorem gain_zero : N.gain 0 = 0 := by rw [N.gain_eq]; simp

theorem rest_le (n : Nat) : N.rest n ≤ n - 1 := by
  have := N.value n
  have := N.value (N.rest n)
  have := N.gain_eq (N.rest n)
  have := N.gain_zero
  grind

theorem eq_iff (a b : Nat) : a = b ↔ N.rest a = N.rest b ∧ N.last a = N.last b :=
  ⟨by simp +contextual, fun ⟨rests, lasts⟩ => by rw [N.value a, rests, lasts, ← N.value b]⟩

theorem sum_rest_le (xs : List Nat) : (xs.map N.rest).sum ≤ xs.sum - 1 := by
  induction xs with
  | nil => simp
  | cons x xs _ => have := N.rest_le x; simp; omega

/-- Induction on the digits of one number. -/
theorem digit_induction {P : Nat → Prop} (zero : P 0) (step : ∀ n, P (N.rest n) → P n) (n) : P n := by
  induction n using Nat.strongRecOn with
  | _ n earlier =>
    have := N.rest_le n
    exact if h : n = 0 then h ▸ zero else step n (earlier _ (by omega))

/-- Induction on the digits of several. -/
theorem column_induction {P : List Nat → Prop} (zero : ∀ k, P (List.replicate k 0))
    (step : ∀ xs, P (xs.map N.rest) → P xs) (xs : List Nat) : P xs :=
  if h : xs.sum = 0 then
    List.eq_replicate_of_mem (List.sum_eq_zero_iff_forall_eq_nat.1 h) ▸ zero xs.length
  else step xs (column_induction zero step _)
termination_by xs.sum
decreasing_by have := N.sum_rest_le xs; omega

/-- The last digits of some numbers, as the bits of one letter. -/
def column : List Nat → Nat
  | [] => 0
  | x :: xs => 2 * column xs + (N.last x).toNat

@[simp] theorem column_zeros (k : Nat) : N.column (List.replicate k 0) = 0 := by
  induction k <;> simp [column, List.replicate_succ, *]

@[simp] theorem column_div : N.column (x :: xs) / 2 = N.column xs := by
  have := (N.last x).toNat_le; rw [column]; omega

@[simp] theorem column_mod : N.column (x :: xs) % 2 = (N.last x).toNat := by
  have := (N.last x).toNat_le; rw [column]; omega

theorem column_lt (xs : List Nat) : N.column xs < 2 ^ xs.length := by
  induction xs with
  | nil => simp [column]
  | cons x xs _ => have := (N.last x).toNat_le; simp only [column, List.length_cons]; omega

theorem testBit_column (xs : List Nat) (i : Nat) : (N.column xs).testBit i = N.last (xs.getD i 0) := by
  induction xs generalizing i with
  | nil => simp [column]
  | cons x xs others => cases i <;> simp [Nat.testBit_succ, others]

theorem getD_rest (xs : List Nat) (i : Nat) : (xs.map N.rest).getD i 0 = N.rest (xs.getD i 0) := by
  cases h : xs[i]? <;> simp [h]

theorem columns_apart (sparse : N.sparse = true) (xs : List Nat) :
    N.column (xs.map N.rest) &&& N.column xs = 0 := by
  refine Nat.eq_of_testBit_eq fun i => ?_
  rw [Nat.testBit_and, testBit_column, testBit_column, getD_rest]
  simpa [sparse] using N.apart (xs.getD i 0)

end Numeration
end Automata
