import Isqrt
import AutoFibonacci

/-! Multiples of the golden ratio, which come from writing a 0 after a number's digits. -/

namespace Automata

def shifted (n : Int) : Int := (n.natAbs + fibonacci.gain n.natAbs : Nat)

/-- `gain n` is `n + 1` divided by the golden ratio, rounded down. -/
theorem gain_bounds (n : Nat) : ∀ m b : Int, m = n + 1 → b = fibonacci.gain n →
    b < m ∧ b * b + b * m < m * m ∧ m * m < (b + 1) * (b + 1) + (b + 1) * m := by
  induction n using fibonacci.digit_induction with
  | zero => simp
  | step n earlier =>
    intro m b hm hb
    have := earlier _ _ rfl rfl
    have value := fibonacci.value n
    have gain : fibonacci.gain n = fibonacci.rest n + (fibonacci.last n).toNat := rfl
    generalize fibonacci.gain (fibonacci.rest n) = g at *
    generalize fibonacci.rest n = r at *
    cases h : fibonacci.last n <;> simp only [h, Bool.toNat_true, Bool.toNat_false] at value gain
    · obtain rfl : m = r + g + 1 := by omega
      obtain rfl : b = r := by omega
      grind
    · obtain rfl : m = r + g + 2 := by omega
      obtain rfl : b = r + 1 := by omega
      grind

theorem root_eq (low : r * r ≤ n) (high : n < (r + 1) * (r + 1)) : Py.root n = r := by
  have bounds : Py.root n * Py.root n ≤ n ∧ n < (Py.root n + 1) * (Py.root n + 1) := by
    clear low high
    induction n with
    | zero => decide
    | succ n earlier =>
      simp only [Py.root]
      generalize Py.root n = s at *
      split <;> grind
  have := Nat.mul_self_lt_mul_self_iff.1 (Nat.lt_of_le_of_lt low bounds.2)
  have := Nat.mul_self_lt_mul_self_iff.1 (Nat.lt_of_le_of_lt bounds.1 high)
  omega

theorem golden (square a : Int) (is : square = 5 * (a * a)) :
    Py.isqrt square = if a = 0 then 0 else shifted (2 * Py.abs a - 1) - Py.abs a + 1 := by
  split
  · simp_all [Py.isqrt, Py.root]
  obtain ⟨k, size⟩ : ∃ k : Nat, Py.abs a = k + 1 := ⟨a.natAbs - 1, by unfold Py.abs; omega⟩
  have whole : square = (5 * ((k + 1) * (k + 1)) : Nat) := by unfold Py.abs at size; grind
  have := gain_bounds (2 * k + 1) _ _ rfl rfl
  rw [size, shifted, show (2 * ((k : Int) + 1) - 1).natAbs = 2 * k + 1 by omega, Py.isqrt, whole,
    Int.toNat_natCast]
  generalize fibonacci.gain (2 * k + 1) = g at *
  rw [root_eq (r := g + k + 1) (by grind) (by grind)]
  omega

/-- Bit 0 of a state says that the digits have differed, and bit 1 is the second number's last. -/
noncomputable def Witness.shifts (W : Witness) (C : Automaton) : Bool :=
  W.runs fibonacci 2 C
    (fun s l => (s.testBit 0 || s.testBit 1 != l.testBit 0).toNat + 2 * (l.testBit 1).toNat) (· == 0)

theorem Decides.shifted {W : Witness} (checked : W.shifts C = Bool.true) (x y : Nat) :
    Decides fibonacci C [x, y] (shifted x = y) := by
  refine W.summarises checked (fun xs =>
    (fibonacci.rest (xs.getD 1 0) != xs.getD 0 0).toNat + 2 * (fibonacci.last (xs.getD 1 0)).toNat)
    rfl (fun xs _ => ?_) rfl ?_
  · simp only [testBit_pair, fibonacci.testBit_column, fibonacci.getD_rest]
    have := fibonacci.eq_iff (fibonacci.rest (xs.getD 1 0)) (xs.getD 0 0)
    grind
  · simp only [Automata.shifted, Int.natCast_inj, Int.natAbs_natCast, fibonacci.eq_shifted]
    simp [Nat.mul_eq_zero]

end Automata
