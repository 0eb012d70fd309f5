import AutoSimulation

/-! Quantifiers. The digits of the bound number are guessed, so a state stands for the set of the
states that some guess reaches. -/

noncomputable section
namespace Automata

/-- `R` is `∃ n, P n` if `sought` is true, and `∀ n, P n` if it is false. -/
structure Binds (sought : Bool) (P : Nat → Prop) (R : Prop) : Prop where
  iff : (∃ n, P n ↔ sought = true) ↔ (R ↔ sought = true)

theorem Binds.some : Binds true P (∃ n, P n) := ⟨by simp⟩
theorem Binds.all {P : Nat → Prop} : Binds false P (∀ n, P n) := ⟨by simp⟩

theorem Binds.unused (binds : Binds sought P R) (body : ∀ n, Decides N A xs (P n)) : Decides N A xs R := by
  have := binds.iff
  simp only [← (body _).iff, exists_const] at this
  exact ⟨by grind⟩

/-- The union of some sets, each given by the bits of a number. -/
def unionBelow (n : Nat) (set : Nat → Nat) : Nat := Nat.rec 0 (fun i others => Nat.lor (set i) others) n

theorem testBit_unionBelow {set : Nat → Nat} :
    (unionBelow n set).testBit e = true ↔ ∃ i < n, (set i).testBit e = true := by
  induction n with
  | zero => simp [show unionBelow 0 set = 0 from rfl]
  | succ n others =>
    show (set n ||| unionBelow n set).testBit e = true ↔ _
    simp [others, Nat.exists_lt_succ_right, or_comm]

/-- Where a guess `n` stands: twice the state, and 1 more if its next digit must be 0. -/
def guess (N : Numeration) (A : Automaton) (xs : List Nat) (n : Nat) : Nat :=
  2 * A.state N (n :: xs) + (N.sparse && N.last n).toNat

/-- The set of where a guess can stand after one more letter. -/
def onward (N : Numeration) (A : Automaton) (e letter : Nat) : Nat :=
  let after digit := Nat.mul 2 (A.step (Nat.div e 2) (Nat.add (Nat.mul 2 letter) digit))
  Nat.lor (Nat.pow 2 (after 0))
    (Bool.rec 0 (Nat.pow 2 (Nat.add (after 1) N.sparse.toNat)) (Nat.beq (Nat.mod e 2) 0))

theorem testBit_onward (N : Numeration) :
    (onward N A (guess N A (xs.map N.rest) m) (N.column xs)).testBit e = true ↔
      ∃ n, N.rest n = m ∧ guess N A xs n = e := by
  have next n : guess N A xs n = 2 * A.step (A.state N (N.rest n :: xs.map N.rest))
      (2 * N.column xs + (N.last n).toNat) + (N.sparse && N.last n).toNat := by
    rw [guess, A.state_eq]; rfl
  have unfolded (q : Nat) (barred : Bool) l : (onward N A (2 * q + barred.toNat) l).testBit e = true ↔
      2 * A.step q (2 * l) = e ∨ barred = false ∧ 2 * A.step q (2 * l + 1) + N.sparse.toNat = e := by
    have half : Nat.div (2 * q + barred.toNat) 2 = q := by
      have := barred.toNat_le; show _ / 2 = _; omega
    have odd : Nat.mod (2 * q + barred.toNat) 2 = barred.toNat := by
      have := barred.toNat_le; show _ % 2 = _; omega
    simp only [onward, half, odd]
    cases barred <;> simp [Nat.testBit_two_pow, Nat.beq]
  rw [guess, unfolded]
  constructor
  · rintro (zero | ⟨allowed, one⟩)
    · obtain ⟨n, rest, last⟩ := N.extend m false (by simp)
      exact ⟨n, rest, by simpa [next, rest, last] using zero⟩
    · obtain ⟨n, rest, last⟩ := N.extend m true (by simpa using allowed)
      exact ⟨n, rest, by simpa [next, rest, last] using one⟩
  · rintro ⟨n, rfl, rfl⟩
    have := N.apart n
    cases last : N.last n <;> simp_all

/-- A state's first label counts its members, and the second is their table. -/
def Witness.member (W : Witness) (s i : Nat) : Nat := entry 16 (W.second s) i

def Witness.members (W : Witness) (s : Nat) : Nat :=
  unionBelow (W.first s) fun i => Nat.pow 2 (W.member s i)

/-- `C` binds the first number that `A` reads. The bound number may be longer than the others, so
state 0 has all that their leading zeros reach, each after the member that it comes from. -/
def Witness.binds (W : Witness) (N : Numeration) (arity : Nat) (C : Automaton) (sought : Bool)
    (A : Automaton) : Bool :=
  let after count s l := unionBelow count fun i => strictly (W.member s i) fun e => onward N A e l
  both ((W.members 0).testBit 0 ∧ W.members 0 = after (W.first 0) 0 0) <|
  both (allBelow (W.first 0) fun i => W.member 0 i == 0 || (after i 0 0).testBit (W.member 0 i)) <|
  W.checks N arity C (fun s l t => Nat.beq (W.members t) (after (W.first s) s l)) fun s =>
    sought ^^ allBelow (W.first s) fun i => strictly (W.member s i) fun e => sought ^^ A.accepts (e / 2)

theorem Witness.testBit_members {W : Witness} :
    (W.members s).testBit e = true ↔ ∃ i < W.first s, W.member s i = e := by
  simp [members, testBit_unionBelow, Nat.testBit_two_pow]

theorem Witness.starts {W : Witness} (checked : W.binds N arity C sought A = true) (e : Nat) :
    (W.members 0).testBit e = true ↔ ∃ n, guess N A (List.replicate arity 0) n = e := by
  simp only [binds, both_eq, strictly_eq, Bool.and_eq_true, decide_eq_true_eq, allBelow_iff,
    Bool.or_eq_true, beq_iff_eq, testBit_unionBelow] at checked
  obtain ⟨⟨zero, closed⟩, ordered, _⟩ := checked
  have nothing : guess N A (List.replicate arity 0) 0 = 0 := by simp [guess, ← List.replicate_succ]
  have step m e := testBit_onward N (A := A) (xs := List.replicate arity 0) (m := m) (e := e)
  simp only [List.map_replicate, N.rest_zero, N.column_zeros] at step
  constructor
  · rw [testBit_members]
    rintro ⟨i, known, rfl⟩
    induction i using Nat.strongRecOn with
    | _ i earlier =>
      rcases ordered i known with first | ⟨j, before, leads⟩
      · exact ⟨0, by omega⟩
      · obtain ⟨m, stands⟩ := earlier j before (by omega)
        exact ((step m _).1 (stands ▸ leads)).imp fun _ => And.right
  · rintro ⟨n, rfl⟩
    induction n using N.digit_induction with
    | zero => rwa [nothing]
    | step n earlier =>
      obtain ⟨i, known, stands⟩ := testBit_members.1 earlier
      rw [closed, testBit_unionBelow]
      exact ⟨i, known, stands ▸ (step _ _).2 ⟨n, rfl, rfl⟩⟩

theorem Binds.projection {W : Witness} (binds : Binds sought P R)
    (checked : W.binds N arity C sought A = true) (xs : List Nat) (length : xs.length = arity)
    (body : ∀ n, Decides N A (n :: xs) (P n)) : Decides N C xs R := by
  have starts := W.starts checked
  simp only [Witness.binds, both_eq, strictly_eq, Bool.and_eq_true] at checked
  refine W.sound checked.2.2 (fun xs s => ∀ e, (W.members s).testBit e = true ↔ ∃ n, guess N A xs n = e)
    starts ?_ length ?_
  · intro xs s t _ meant edge e
    simp only [W.testBit_members] at meant
    rw [Nat.eq_of_beq_eq_true edge, testBit_unionBelow]
    constructor
    · intro ⟨i, known, leads⟩
      obtain ⟨m, stands⟩ := (meant _).1 ⟨i, known, rfl⟩
      exact ((testBit_onward N).1 (stands ▸ leads)).imp fun _ => And.right
    · intro ⟨n, stands⟩
      obtain ⟨i, known, before⟩ := (meant _).2 ⟨N.rest n, rfl⟩
      exact ⟨i, known, before ▸ (testBit_onward N).2 ⟨n, rfl, stands⟩⟩
  · intro s meant
    simp only [W.testBit_members] at meant
    have tells n : A.accepts (guess N A xs n / 2) = true ↔ P n := by
      have := (N.sparse && N.last n).toNat_le
      rw [← (body n).iff, show guess N A xs n / 2 = A.state N (n :: xs) by rw [guess]; omega]
    have absent : (allBelow (W.first s) fun i => sought ^^ A.accepts (W.member s i / 2)) = true ↔
        ¬ ∃ n, P n ↔ sought = true := by
      simp only [allBelow_iff, ← tells, not_exists, Bool.coe_iff_coe, bne_iff_ne, ne_comm (a := sought)]
      exact ⟨fun all n => ((meant _).2 ⟨n, rfl⟩).elim fun i h => h.2 ▸ all i h.1,
        fun all i known => ((meant _).1 ⟨i, known, rfl⟩).elim fun n h => h ▸ all n⟩
    rw [binds.iff] at absent
    generalize allBelow _ _ = isAbsent at absent
    cases sought <;> cases isAbsent <;> simpa using absent

end Automata
end
