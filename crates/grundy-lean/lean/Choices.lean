/-- A set of options that is made of loops and tests, with its quantifiers spelled out. -/
structure Choices {α : Type} (set : α → Prop) where
  every : (α → Prop) → Prop
  some : (α → Prop) → Prop
  every_iff : ∀ test, every test ↔ ∀ x, set x → test x
  some_iff : ∀ test, some test ↔ ∃ x, set x ∧ test x

/-- `∀ x ∈ list, test x`, in a form that unfolds to a conjunction. -/
def Each (test : Int → Prop) : List Int → Prop
  | [] => True
  | first :: rest => test first ∧ Each test rest

theorem each_iff {test : Int → Prop} {list : List Int} : Each test list ↔ ∀ x ∈ list, test x := by
  induction list <;> simp [Each, *]

namespace Choices

variable {α : Type} {a b : α → Prop}

def none : Choices fun (_ : α) => False :=
  ⟨fun _ => True, fun _ => False, by simp, by simp⟩

def one (only : α) : Choices fun x => x = only :=
  ⟨(· only), (· only), by simp, by simp⟩

def or (first : Choices a) (second : Choices b) : Choices fun x => a x ∨ b x where
  every test := first.every test ∧ second.every test
  some test := first.some test ∨ second.some test
  every_iff _ := by rw [first.every_iff, second.every_iff]; grind
  some_iff _ := by rw [first.some_iff, second.some_iff]; grind

def when (guard : Prop) (body : Choices a) : Choices fun x => guard ∧ a x where
  every test := guard → body.every test
  some test := guard ∧ body.some test
  every_iff _ := by rw [body.every_iff]; grind
  some_iff _ := by rw [body.some_iff]; grind

def range (start stop : Int) {a : Int → α → Prop} (body : ∀ i, Choices (a i)) :
    Choices fun x => ∃ i, start ≤ i ∧ i < stop ∧ a i x where
  every test := ∀ i, start ≤ i → i < stop → (body i).every test
  some test := ∃ i, start ≤ i ∧ i < stop ∧ (body i).some test
  every_iff _ := by simp only [fun i => (body i).every_iff]; grind
  some_iff _ := by simp only [fun i => (body i).some_iff]; grind

end Choices
