import Zeckendorf
import AutoTerms

/-! Zeckendorf's numeration, and the last 1 of a number. -/

namespace Automata
open Zeckendorf

theorem digits_rest (n : Nat) : digits (Py.zeckendorf n).1 = (digits n).tail := by
  suffices ∃ m, (digits n).tail = digits m from
    this.elim fun m h => by simp only [Py.zeckendorf, h, (digits_spec m).1]
  induction n with
  | zero => exact ⟨0, rfl⟩
  | succ n earlier =>
    obtain ⟨m, h⟩ := earlier
    rw [digits]
    match digits n, h with
    | [], _ => exact ⟨0, rfl⟩
    | digit :: _, rfl =>
      rw [next]
      cases digit || (digits m).headD false
      · exact ⟨m, rfl⟩
      · exact ⟨m + 1, rfl⟩

theorem split_succ (n : Nat) : Py.zeckendorf (n + 1) =
    let (m, digit) := Py.zeckendorf n
    bif digit || (Py.zeckendorf m).2 then (m + 1, false) else (m, true) := by
  have rest := digits_rest n
  have sparse := (digits_spec n).2
  simp only [Py.zeckendorf, digits] at rest ⊢
  rw [rest]
  match digits n, sparse with
  | [], _ => rfl
  | digit :: ds, sparse =>
    simp only [next, List.headD_cons, List.tail_cons]
    cases digit || ds.headD false <;> simp [(next_spec ds sparse.2).2.1]

def fibonacci : Numeration where
  sparse := true
  last n := (Py.zeckendorf n).2
  rest n := (Py.zeckendorf n).1
  gain n := (Py.zeckendorf n).1 + (Py.zeckendorf n).2.toNat
  gain_eq _ := rfl
  value n := by
    have rest := digits_rest n
    have whole := (digits_spec n).1
    have shifted := worth_add 1 2 1 1
    simp only [Py.zeckendorf] at rest ⊢
    rw [rest]
    match digits n, whole with
    | [], whole | [_], whole | _ :: _ :: _, whole => simp [worth, shifted] at whole ⊢ <;> grind [worth_add 2 3 1 2]
  apart n := by
    have rest := digits_rest n
    have sparse := (digits_spec n).2
    simp only [Py.zeckendorf] at rest ⊢
    rw [rest]
    match digits n, sparse with
    | [], _ => rfl
    | _ :: _, sparse => simpa [Bool.and_comm] using sparse.1
  extend m digit allowed := by
    have zero m : ∃ n, Py.zeckendorf n = (m, false) := by
      induction m with
      | zero => exact ⟨0, rfl⟩
      | succ m earlier =>
        obtain ⟨n, h⟩ := earlier
        cases last : (Py.zeckendorf m).2
        · exact ⟨n + 1 + 1, by simp [split_succ, h, last]⟩
        · exact ⟨n + 1, by simp [split_succ, h, last]⟩
    obtain ⟨n, h⟩ := zero m
    cases digit
    · exact ⟨n, by simp [h]⟩
    · exact ⟨n + 1, by simp_all [split_succ]⟩

theorem Numeration.eq_shifted (N : Numeration) (m n : Nat) : m + N.gain m = n ↔ N.rest n = m ∧ N.last n = false := by
  obtain ⟨k, rest, last⟩ := N.extend m false (by simp)
  have := N.value k
  rw [show m + N.gain m = k by rw [rest, last] at this; exact this.symm, N.eq_iff]
  grind

theorem digits_eq (n : Nat) : n = 0 ∨ digits n = fibonacci.last n :: digits (fibonacci.rest n) := by
  have whole := (digits_spec n).1
  show _ ∨ _ = (digits n).headD false :: digits (Py.zeckendorf n).1
  rw [digits_rest]
  match digits n, whole with
  | [], whole => exact .inl whole.symm
  | _ :: _, _ => exact .inr rfl

theorem least_shifted (ds : List Bool) : least 2 3 ds = least 1 2 ds + fibonacci.gain (least 1 2 ds) := by
  suffices ∀ a b, b = a + fibonacci.gain a → least b (a + b) ds = least a b ds + fibonacci.gain (least a b ds) from
    this 1 2 rfl
  induction ds with
  | nil => simp [least]
  | cons digit ds others =>
    intro a b shifted
    have ⟨rest, last⟩ := (fibonacci.eq_shifted a b).1 shifted.symm
    have gain : fibonacci.gain b = fibonacci.rest b + (fibonacci.last b).toNat := rfl
    cases digit
    · exact others b (a + b) (by simp [gain, rest, last, Nat.add_comm])
    · exact shifted

/-- Bit 0 of a state says that the second number is not the first's last 1, and bit 1 that it is not 0. -/
noncomputable def Witness.findsLeast (W : Witness) (C : Automaton) : Bool :=
  let fits (s l : Nat) := bif l.testBit 0 then l.testBit 1 && !s.testBit 1 else !l.testBit 1 && !s.testBit 0
  W.runs fibonacci 2 C (fun s l => (!fits s l).toNat + 2 * (s.testBit 1 || l.testBit 1).toNat) (!·.testBit 0)

theorem testBit_pair (a b : Bool) :
    (a.toNat + 2 * b.toNat).testBit 0 = a ∧ (a.toNat + 2 * b.toNat).testBit 1 = b := by
  cases a <;> cases b <;> decide

theorem Decides.least {W : Witness} (checked : W.findsLeast C = Bool.true) (x y : Nat) :
    Decides fibonacci C [x, y] (Py.leastZeckendorf x = y) := by
  dsimp only [Witness.findsLeast] at checked
  refine W.summarises checked (fun xs =>
    (Zeckendorf.least 1 2 (digits (xs.getD 0 0)) != xs.getD 1 0).toNat + 2 * (xs.getD 1 0 != 0).toNat)
    rfl (fun xs _ => ?_) rfl (by simp only [testBit_pair]; simp [Py.leastZeckendorf, Int.natCast_inj])
  simp only [testBit_pair, fibonacci.testBit_column, fibonacci.getD_rest]
  generalize xs.getD 0 0 = x, xs.getD 1 0 = y
  have zero := fibonacci.eq_iff y 0
  have one : y = 1 ↔ fibonacci.rest y = 0 ∧ fibonacci.last y = Bool.true := fibonacci.eq_iff y 1
  simp only [fibonacci.rest_zero, fibonacci.last_zero] at zero
  rcases digits_eq x with rfl | h
  · simp only [fibonacci.rest_zero, fibonacci.last_zero, digits, Zeckendorf.least]; grind
  · have := fibonacci.eq_shifted (Zeckendorf.least 1 2 (digits (fibonacci.rest x))) y
    rw [h, Zeckendorf.least, least_shifted]; grind

end Automata
