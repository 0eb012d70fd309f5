import Induction
import Value

/-! The two inductions, with "some option is such that" spelt out as the loops of the rules. No
variable then stands for a whole option, which would double the numbers that an automaton reads. -/

namespace Automata

/-- A set, and the statement that some member has a property. -/
structure Options (P : Type) where
  has : P → Prop
  some : (P → Prop) → Prop
  iff : ∀ wanted, some wanted ↔ ∃ q, has q ∧ wanted q

namespace Options

def none : Options P := ⟨fun _ => False, fun _ => False, by simp⟩

def only (a : Int) : Options Int := ⟨(· = a), fun wanted => wanted a, by simp⟩

def pair (a : Int) (rest : Options P) : Options (Int × P) :=
  ⟨fun q => q.1 = a ∧ rest.has q.2, fun wanted => rest.some fun r => wanted (a, r), by
    simp [rest.iff, and_assoc]⟩

def or (a b : Options P) : Options P :=
  ⟨fun q => a.has q ∨ b.has q, fun wanted => a.some wanted ∨ b.some wanted, by
    simp [a.iff, b.iff, or_and_right, exists_or]⟩

def when (test : Prop) (body : Options P) : Options P :=
  ⟨fun q => test ∧ body.has q, fun wanted => test ∧ body.some wanted, by simp [body.iff, and_assoc]⟩

def each (body : Int → Options P) : Options P :=
  ⟨fun q => ∃ i, (body i).has q, fun wanted => ∃ i, (body i).some wanted, by
    simp only [(body _).iff]; grind⟩

def filter (test : P → Prop) (all : Options P) : Options P :=
  ⟨fun q => all.has q ∧ test q, fun wanted => all.some fun q => test q ∧ wanted q, by
    simp [all.iff, and_assoc]⟩

end Options

variable (game : Game P) (options : P → Options P) (moves : ∀ p q, game.move p q ↔ (options p).has q)
  (inside : P → Prop) {lower : P → P → Prop} (ends : WellFounded lower)
  (stays : ∀ p, inside p → ¬ (options p).some fun q => ¬ (inside q ∧ lower q p))
include moves ends stays

theorem outcomes (wins : P → Prop)
    (follows : ∀ p, inside p →
      let isWon := ((options p).some fun q => ¬ wins q) ∨ game.wonAtEnd p ∧ ¬ (options p).some fun _ => True
      (wins p → isWon) ∧ (isWon → wins p))
    (p : P) {formula : Prop} (agrees : inside p ∧ (formula → wins p) ∧ (wins p → formula)) :
    (formula → Wins game p) ∧ (¬ formula → Loses game p) := by
  simp only [Options.iff, ← moves] at stays follows
  have := outcomes_by_induction game inside wins ends (by grind) (by grind) (by grind) (by grind) p
  grind

theorem values (gives : P → Int → Prop)
    (total : ∀ p, inside p → ∃ v, 0 ≤ v ∧ gives p v)
    (differs : ∀ p v, gives p v → ¬ (options p).some (gives · v))
    (reaches : ∀ p m, 0 ≤ m → (∃ v, gives p v ∧ m < v) → (options p).some (gives · m))
    (p : P) {formula : Int} (agrees : inside p ∧ ∃ v, 0 ≤ v ∧ formula = v ∧ gives p v) :
    0 ≤ formula ∧ HasValue game p formula.toNat := by
  simp only [Options.iff, ← moves] at stays differs reaches
  have unique p (m n : Nat) (hm : gives p m) (hn : gives p n) : m ≤ n :=
    Nat.le_of_not_lt fun _ => differs p n hn (reaches p n (by omega) ⟨m, hm, by omega⟩)
  have some p : ∃ n : Nat, inside p → gives p n := by
    by_cases here : inside p
    · exact (total p here).elim fun v h => ⟨v.toNat, fun _ => (Int.toNat_of_nonneg h.1).symm ▸ h.2⟩
    · exact ⟨0, (absurd · here)⟩
  obtain ⟨value, given⟩ := Classical.skolem.1 some
  have only p (n : Nat) here (h : gives p n) : value p = n :=
    Nat.le_antisymm (unique _ _ _ (given p here) h) (unique _ _ _ h (given p here))
  have right p : inside p → HasValue game p (value p) := by
    induction p using ends.induction with
    | _ p earlier =>
      intro here
      have stays q (move : game.move p q) := Classical.not_not.1 fun h => stays p here ⟨q, move, h⟩
      refine .mex value (fun q move => earlier q (stays q move).2 (stays q move).1) ?_ fun m _ => ?_
      · exact fun q move same => differs p _ (given p here) ⟨q, move, same ▸ given q (stays q move).1⟩
      · obtain ⟨q, move, h⟩ := reaches p m (by omega) ⟨_, given p here, by omega⟩
        exact ⟨q, move, only q m (stays q move).1 h⟩
  obtain ⟨here, v, natural, rfl, h⟩ := agrees
  exact ⟨natural, only p formula.toNat here ((Int.toNat_of_nonneg natural).symm ▸ h) ▸ right p here⟩

end Automata
