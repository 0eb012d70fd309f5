import BitCount
import BitLength
import V2
import AutoFibonacci

/-! Counts of digits. A state is the count so far, of which past some point only the remainder is kept. -/

namespace Automata

/-- What a count becomes at a digit 1 and at a digit 0, once there has been a 1: it starts again if
the first part says so, and then the second is added. -/
structure Counter where
  one : Bool × Nat
  zero : Bool × Nat

def Counter.next (counter : Counter) (count : Nat) (digit : Bool) : Nat :=
  let (restarts, added) := bif digit then counter.one else counter.zero
  (bif restarts then 0 else count) + added

/-- `f` is the count of the counter. -/
def Counts (N : Numeration) (counter : Counter) (f : Int → Int) : Prop :=
  ∃ count : Nat → Nat, (∀ n : Nat, f n = count n) ∧ count 0 = 0 ∧
    ∀ n, n ≠ 0 → count n = counter.next (count (N.rest n)) (N.last n)

theorem Counts.bitLength : Counts binary ⟨(false, 1), (false, 1)⟩ Py.bitLength := by
  refine ⟨fun n => if n = 0 then 0 else n.log2 + 1, fun _ => rfl, rfl, fun n _ => ?_⟩
  have := Nat.log2_def n
  simp only [Counter.next, binary]; grind

theorem Counts.bitCount : Counts binary ⟨(false, 1), (false, 0)⟩ Py.bitCount := by
  have enough a : ∀ n b, n ≤ a → n ≤ b → Py.ones n a = Py.ones n b := by
    have zero b : Py.ones 0 b = 0 := by induction b <;> simp [Py.ones, *]
    induction a with
    | zero => simp +contextual [zero]
    | succ a earlier => intro n b; cases b <;> grind [Py.ones]
  refine ⟨fun n => Py.ones n n, fun _ => rfl, rfl, fun | n + 1, _ => ?_⟩
  have := enough n ((n + 1) / 2) ((n + 1) / 2) (by omega) (by omega)
  simp only [Counter.next, binary, Py.ones]; grind

theorem Counts.v2 : Counts binary ⟨(true, 0), (false, 1)⟩ Py.v2 := by
  have enough a : ∀ n b, n ≠ 0 → n ≤ a → n ≤ b → Py.twos n a = Py.twos n b := by
    induction a with
    | zero => omega
    | succ a earlier => intro n b; cases b <;> grind [Py.twos]
  refine ⟨fun n => Py.twos n n, fun _ => rfl, rfl, fun | n + 1, _ => ?_⟩
  have := enough n ((n + 1) / 2) ((n + 1) / 2)
  simp only [Counter.next, binary, Py.twos]; grind

theorem Counts.zeckendorf : Counts fibonacci ⟨(false, 1), (false, 0)⟩ Py.zeckendorfCount := by
  refine ⟨fun n => (Zeckendorf.digits n).count true, fun _ => rfl, rfl, fun n positive => ?_⟩
  simp only [(digits_eq n).resolve_left positive]
  cases fibonacci.last n <;> simp [Counter.next]

def wrap (start period count : Nat) : Nat :=
  if count < start then count else start + (count - start) % period

theorem wrap_add (count added : Nat) :
    wrap start period (wrap start period count + added) = wrap start period (count + added) := by
  by_cases early : count < start
  · simp [wrap, early]
  · obtain ⟨later, rfl⟩ := Nat.exists_eq_add_of_le (Nat.le_of_not_lt early)
    have late n : ¬ start + n < start := by omega
    simp [wrap, Nat.add_assoc, late]

/-- State 0 is for no 1 yet, and the others are 1 more than a count. -/
noncomputable def Witness.counts (W : Witness) (N : Numeration) (C : Automaton) (counter : Counter)
    (start period : Nat) (test : Int → Bool) : Bool :=
  W.runs N 1 C (fun s l => if s = 0 ∧ l.testBit 0 = false then 0 else
    wrap start period (counter.next (s - 1) (l.testBit 0)) + 1) fun s => test (s - 1 : Nat)

theorem Counts.decides {W : Witness} (counts : Counts N counter f)
    (checked : W.counts N C counter start period test = true)
    (repeats : ∀ count : Nat, test (wrap start period count) = true ↔ test count = true)
    (x : Nat) (tells : test (f x) = true ↔ P) : Decides N C [x] P := by
  obtain ⟨count, is, zero, step⟩ := counts
  let summary n := if n = 0 then 0 else wrap start period (count n) + 1
  have kept n : summary n - 1 = wrap start period (count n) := by
    by_cases h : n = 0 <;> simp +contextual [summary, h, zero, wrap]
  refine W.summarises checked (fun xs => summary (xs.getD 0 0)) rfl (fun xs _ => ?_) rfl
    (by rw [kept, repeats, ← tells, is]; rfl)
  rw [N.testBit_column, N.getD_rest, kept]
  generalize xs.getD 0 0 = n
  have wraps c d : wrap start period (counter.next (wrap start period c) d) = wrap start period (counter.next c d) := by
    simp only [Counter.next]
    cases (bif d then counter.one else counter.zero).1 <;> simp [wrap_add]
  have isZero : summary (N.rest n) = 0 ∧ N.last n = false ↔ n = 0 := by simp [summary, N.eq_iff n 0]
  simp only [isZero, wraps]
  by_cases h : n = 0 <;> simp [summary, h, ← step]

end Automata
