import Bits
import AutoTerms

/-! Python's operators on bits. A state says whether some column has gone wrong. -/

namespace Automata

/-- `f` does `op` at each place. A negative number has the bits that its natural number lacks. -/
def Bitwise (f : Int → Int → Int) (op : Bool → Bool → Bool) : Prop :=
  ∀ a b x y, ∃ z, f (signed a x) (signed b y) = signed (op a b) z ∧
    ∀ i, z.testBit i = (op (x.testBit i ^^ a) (y.testBit i ^^ b) ^^ op a b)

theorem signed_eq : signed a n = bif a then .negSucc n else .ofNat n := by
  cases a <;> simp [signed]; omega

theorem Bitwise.xor : Bitwise Py.xor xor := by
  intro a b x y
  cases a <;> cases b <;> simp only [signed_eq] <;> exact ⟨_, rfl, by grind⟩

theorem Bitwise.and : Bitwise Py.and and := by
  intro a b x y
  cases a <;> cases b <;> simp only [signed_eq] <;> exact ⟨_, rfl, by grind⟩

theorem Bitwise.or : Bitwise Py.or or := by
  intro a b x y
  cases a <;> cases b <;> simp only [signed_eq] <;> exact ⟨_, rfl, by grind⟩

/-- The signs of the operands are `a` and `b`, and the result's should be `c`. -/
noncomputable def Witness.operates (W : Witness) (C : Automaton) (op : Bool → Bool → Bool)
    (a b c : Bool) : Bool :=
  let fits (l : Nat) := l.testBit 2 == (op (l.testBit 0 ^^ a) (l.testBit 1 ^^ b) ^^ op a b)
  W.runs binary 3 C (fun s l => if s = 0 ∧ fits l then 0 else 1) fun s => s = 0 ∧ op a b = c

open Classical in
theorem Bitwise.decides {W : Witness} (bitwise : Bitwise f op) (checked : W.operates C op a b c = true)
    (x y z : Nat) : Decides binary C [x, y, z] (f (signed a x) (signed b y) = signed c z) := by
  let fits (xs : List Nat) (i : Nat) := (xs.getD 2 0).testBit i =
    (op ((xs.getD 0 0).testBit i ^^ a) ((xs.getD 1 0).testBit i ^^ b) ^^ op a b)
  dsimp only [Witness.operates] at checked
  refine W.summarises checked (fun xs => if ∀ i, fits xs i then 0 else 1) (by simp [fits]) ?_ rfl ?_
  · intro xs _
    have places : (∀ i, fits xs i) ↔ (∀ i, fits xs (i + 1)) ∧ fits xs 0 :=
      ⟨fun h => ⟨fun _ => h _, h _⟩, fun h i => i.casesOn h.2 h.1⟩
    have rest (n i : Nat) : (binary.rest n).testBit i = n.testBit (i + 1) := (Nat.testBit_succ ..).symm
    have last (n : Nat) : binary.last n = n.testBit 0 := by simp [binary]; rfl
    simp only [places]
    simp only [fits, binary.getD_rest, binary.testBit_column, rest, last]
    simp
  · obtain ⟨w, is, bits⟩ := bitwise a b x y
    have same : (∀ i, fits [x, y, z] i) ↔ z = w := by simp [fits, ← bits, Nat.eq_iff_testBit_eq]
    simp only [same, is]
    cases op a b <;> cases c <;> simp [signed] <;> omega

end Automata
