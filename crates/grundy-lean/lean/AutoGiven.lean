import Automaton
import AutoTerms

/-! Automata that are part of a statement. -/

namespace Automata

def Numeration.split (N : Numeration) (n : Nat) : Nat × Bool := (N.rest n, N.last n)

def lookUp (table : List (List Nat)) (state letter : Nat) : Nat := (table.getD state []).getD letter 0

theorem stateAfter_succ (N : Numeration) : Py.stateAfter N.split table xs (places + 1) =
    lookUp table (Py.stateAfter N.split table (xs.map N.rest) places) (N.column xs) := by
  have : N.column xs = xs.foldr (fun n others => 2 * others + (N.last n).toNat) 0 := by
    induction xs <;> simp [Numeration.column, *]
  rw [this]; rfl

theorem stateAfter_enough (N : Numeration) (rests : lookUp table 0 0 = 0) (xs : List Nat) (a b : Nat) :
    xs.sum ≤ a → xs.sum ≤ b → Py.stateAfter N.split table xs a = Py.stateAfter N.split table xs b := by
  have zeros places (xs : List Nat) (h : xs.sum = 0) : Py.stateAfter N.split table xs places = 0 := by
    rw [List.eq_replicate_of_mem (List.sum_eq_zero_iff_forall_eq_nat.1 h)]
    induction places with
    | zero => rfl
    | succ _ earlier => simp [stateAfter_succ, earlier, rests]
  induction a generalizing xs b with
  | zero => exact fun _ _ => (zeros b xs (by omega)).symm
  | succ a earlier =>
    have := N.sum_rest_le xs
    cases b with
    | zero => exact fun _ _ => zeros _ xs (by omega)
    | succ b => intros; rw [stateAfter_succ, stateAfter_succ, earlier _ b (by omega) (by omega)]

/-- An automaton's table, and its outputs. -/
structure Given where
  table : List (List Nat)
  outputs : List Int

def Given.at (G : Given) (N : Numeration) (numbers : List Int) : Int :=
  Py.automaton N.split G.table G.outputs numbers

theorem Given.among (G : Given) (N numbers) : G.at N numbers ∈ 0 :: G.outputs := by
  simp only [Given.at, Py.automaton]
  split
  · simp
  · exact getD_among ..

theorem Given.negative (G : Given) (N numbers) (i n : Nat) (is : numbers[i]? = some (signed true n)) :
    G.at N numbers = 0 :=
  if_pos (List.any_eq_true.2 ⟨_, List.mem_of_getElem? is, decide_eq_true (show -1 - (n : Int) < 0 by omega)⟩)

noncomputable def Witness.gives (W : Witness) (N : Numeration) (arity : Nat) (C : Automaton) (G : Given)
    (wanted : Int) : Bool :=
  both (lookUp G.table 0 0 = 0) (W.runs N arity C (lookUp G.table) fun s => G.outputs.getD s 0 = wanted)

theorem Decides.given {W : Witness} (checked : W.gives N arity C G wanted = Bool.true) (xs : List Nat)
    (length : xs.length = arity) : Decides N C xs (G.at N (xs.map Nat.cast) = wanted) := by
  simp only [Witness.gives, both_eq, Bool.and_eq_true, decide_eq_true_eq] at checked
  refine W.summarises checked.2 (fun xs => Py.stateAfter N.split G.table xs xs.sum)
    (by simp [Py.stateAfter]) (fun xs _ => ?_) length ?_
  · have := N.sum_rest_le xs
    rw [← stateAfter_succ]
    by_cases h : xs.sum = 0
    · exact stateAfter_enough N checked.1 xs _ _ (by omega) (by omega)
    · rw [stateAfter_succ, stateAfter_enough N checked.1 _ _ (xs.sum - 1) (Nat.le_refl _) this,
        ← stateAfter_succ, Nat.sub_one_add_one h]
  · have natural (n : Nat) : ¬ (n : Int) < 0 := by omega
    simp [Given.at, Py.automaton, Function.comp_def, natural]

end Automata
