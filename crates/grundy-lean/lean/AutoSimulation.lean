import AutoNumeration

/-! Automata, and the one check that every step of a proof by automata comes down to.

Whatever the kernel runs is written with recursors and the bare operations of `Nat`. It computes
those directly, and would spend most of its time unfolding notation and pattern matching. -/

noncomputable section
namespace Automata

/-- Entry `i` of a table that is packed into one number, with `width` bits for each. -/
def entry (width packed i : Nat) : Nat :=
  Nat.mod (Nat.shiftRight packed (Nat.mul width i)) (Nat.pow (nat_lit 2) width)

/-- Two tables end to end. Reading an entry copies its number, so each number is kept short. -/
def fork (middle : Nat) (low high : Nat → Nat) (i : Nat) : Nat :=
  Bool.rec (low i) (high (Nat.sub i middle)) (Nat.ble middle i)

/-- `use n`, with `n` computed first, so that the kernel's cache finds earlier uses of that value. -/
def strictly (n : Nat) (use : Nat → α) : α := Nat.rec (use 0) (fun m _ => use m.succ) n

@[simp] theorem strictly_eq (n : Nat) (use : Nat → α) : strictly n use = use n := by cases n <;> rfl

def both (a b : Bool) : Bool := Bool.rec false b a

@[simp] theorem both_eq (a b : Bool) : both a b = (a && b) := by cases a <;> rfl

def allBelow (n : Nat) (test : Nat → Bool) : Bool :=
  Nat.rec true (fun i others => Bool.rec false others (test i)) n

@[simp] theorem allBelow_iff : allBelow n test = true ↔ ∀ i < n, test i = true := by
  induction n with
  | zero => exact iff_of_true rfl nofun
  | succ n others =>
    show both (test n) (allBelow n test) = true ↔ _
    simp [others, Nat.forall_lt_succ_right, and_comm]

/-- It starts in state 0, and reads columns of digits from the most significant. -/
structure Automaton where
  width : Nat
  /-- For each state, the packed table of where each letter leads. -/
  row : Nat → Nat
  accepts : Nat → Bool
  /-- Leading zeros change nothing. -/
  rests : Nat.beq (entry width (row 0) 0) 0 = true := by decide +kernel

def Automaton.constant (answer : Bool) : Automaton := ⟨0, fun _ => 0, fun _ => answer, rfl⟩

def Automaton.step (A : Automaton) (state letter : Nat) : Nat := entry A.width (A.row state) letter

/-- The state after all the digits of some numbers. -/
def Automaton.state (A : Automaton) (N : Numeration) (xs : List Nat) : Nat :=
  if xs.sum = 0 then 0 else A.step (A.state N (xs.map N.rest)) (N.column xs)
termination_by xs.sum
decreasing_by have := N.sum_rest_le xs; simp only [List.map_subtype, List.unattach_attach]; omega

@[simp] theorem Automaton.state_zeros (A : Automaton) : A.state N (List.replicate k 0) = 0 := by
  rw [state]; simp

theorem Automaton.state_eq (A : Automaton) (N : Numeration) (xs : List Nat) :
    A.state N xs = A.step (A.state N (xs.map N.rest)) (N.column xs) := by
  by_cases h : xs.sum = 0
  · rw [List.eq_replicate_of_mem (List.sum_eq_zero_iff_forall_eq_nat.1 h)]
    simpa [step] using (Nat.eq_of_beq_eq_true A.rests).symm
  · rw [state, if_neg h]

/-- The automaton accepts the numbers `xs` exactly if `P` holds. -/
structure Decides (N : Numeration) (A : Automaton) (xs : List Nat) (P : Prop) : Prop where
  iff : A.accepts (A.state N xs) = true ↔ P

theorem Decides.of (same : P ↔ Q) (h : Decides N A xs Q) : Decides N A xs P := ⟨h.iff.trans same.symm⟩

theorem Decides.settled (xs) (h : Decides N (.constant answer) xs P) :
    Decides N (.constant answer) [] P := ⟨h.iff⟩

theorem Decides.holds (h : Decides N (.constant true) [] P) : P := h.iff.1 rfl

/-- A construction, before equivalent states are merged. Each state has labels that say what it
stands for, so that Lean only compares and never searches. -/
structure Witness where
  states : Nat
  width : Nat
  row : Nat → Nat
  /-- The state of the merged automaton. -/
  merged : Nat → Nat
  /-- In a sparse numeration, the letter that leads here. -/
  letter : Nat → Nat
  first : Nat → Nat
  second : Nat → Nat

/-- Every transition on `arity` numbers passes `edge` and is one of `C`, which gives the `verdict`. -/
def Witness.checks (W : Witness) (N : Numeration) (arity : Nat) (C : Automaton)
    (edge : Nat → Nat → Nat → Bool) (verdict : Nat → Bool) : Bool :=
  let follows s l t := both (Nat.ble t.succ W.states)
    (both (Nat.beq (W.merged t) (strictly (W.merged s) fun c => C.step c l)) (edge s l t))
  let row s : Nat → Bool := Bool.rec (fun l => strictly (entry W.width (W.row s) l) (follows s l))
    (fun l => Bool.rec true (strictly (entry W.width (W.row s) l) fun t =>
      both (Nat.beq (W.letter t) l) (follows s l t)) (Nat.beq (Nat.land (W.letter s) l) 0)) N.sparse
  both (0 < W.states ∧ W.merged 0 = 0 ∧ W.letter 0 = 0) <| allBelow W.states fun s =>
    both (C.accepts (W.merged s) == verdict s) (allBelow (Nat.pow 2 arity) (row s))

/-- If the edges keep what the states mean, and the verdicts follow from that, `C` is right. -/
theorem Witness.sound {W : Witness} (checked : W.checks N arity C edge verdict = true)
    (means : List Nat → Nat → Prop) (start : means (List.replicate arity 0) 0)
    (keeps : ∀ xs s t, xs.length = arity → means (xs.map N.rest) s → edge s (N.column xs) t = true →
      means xs t)
    (length : xs.length = arity) (tells : ∀ s, means xs s → (verdict s = true ↔ P)) :
    Decides N C xs P := by
  simp only [checks, both_eq, strictly_eq, Bool.and_eq_true, decide_eq_true_eq, allBelow_iff,
    beq_iff_eq] at checked
  obtain ⟨⟨some, merged, letter⟩, rows⟩ := checked
  have reached : ∀ xs : List Nat, xs.length = arity → ∃ s < W.states, W.merged s = C.state N xs ∧
      (N.sparse = true → W.letter s = N.column xs) ∧ means xs s := by
    refine N.column_induction (fun k length => ⟨0, by simp_all⟩) fun xs earlier length => ?_
    obtain ⟨s, known, merged, letter, meant⟩ := earlier (by simpa using length)
    have row := (rows s known).2 (N.column xs) (length ▸ N.column_lt xs)
    have keeps := keeps xs s (entry W.width (W.row s) (N.column xs)) length meant
    refine ⟨entry W.width (W.row s) (N.column xs), ?_⟩
    rw [C.state_eq, ← merged]
    cases sparse : N.sparse
    · simp [sparse] at row
      exact ⟨row.1, row.2.1, by simp, keeps row.2.2⟩
    · simp [sparse, letter sparse, N.columns_apart sparse] at row
      exact ⟨row.2.1, row.2.2.1, fun _ => row.1, keeps row.2.2.2⟩
  obtain ⟨s, known, merged, _, meant⟩ := reached xs length
  exact ⟨by rw [← merged, (rows s known).1, tells s meant]⟩

/-- `C` acts like a machine whose states are the first labels. -/
def Witness.runs (W : Witness) (N : Numeration) (arity : Nat) (C : Automaton)
    (next : Nat → Nat → Nat) (accepts : Nat → Bool) : Bool :=
  both (Nat.beq (W.first 0) 0) <| W.checks N arity C
    (fun s l t => Nat.beq (W.first t) (next (W.first s) l)) fun s => accepts (W.first s)

/-- A machine that keeps a summary of the digits so far decides whatever the summary tells. -/
theorem Witness.summarises {W : Witness} (checked : W.runs N arity C next accepts = true)
    (summary : List Nat → Nat) (start : summary (List.replicate arity 0) = 0)
    (keeps : ∀ xs, xs.length = arity → summary xs = next (summary (xs.map N.rest)) (N.column xs))
    (length : xs.length = arity) (tells : accepts (summary xs) = true ↔ P) : Decides N C xs P := by
  simp only [runs, both_eq, Bool.and_eq_true, Nat.beq_eq] at checked
  refine W.sound checked.2 (fun xs s => W.first s = summary xs) (by simp [*]) ?_ length (by simp +contextual [tells])
  intro xs s t length meant edge
  rw [keeps xs length, ← meant, Nat.eq_of_beq_eq_true edge]

end Automata
end
