import AutoSimulation

/-! Connectives: two automata run side by side. -/

noncomputable section
namespace Automata

/-- `R` is `P` and `Q`, joined by the connective whose truth table is `op`. -/
structure Joins (op : Bool → Bool → Bool) (P Q R : Prop) : Prop where
  iff : ∀ p q, (p = true ↔ P) → (q = true ↔ Q) → (op p q = true ↔ R)

def implies (p q : Bool) : Bool := !p || q

theorem Joins.and : Joins and P Q (P ∧ Q) := ⟨by grind⟩
theorem Joins.or : Joins or P Q (P ∨ Q) := ⟨by grind⟩
theorem Joins.implies {P Q : Prop} : Joins implies P Q (P → Q) := ⟨by grind [Automata.implies]⟩
theorem Joins.left : Joins (fun p _ => p) P True P := ⟨by grind⟩

theorem Decides.true : Decides N (.constant true) [] True := ⟨by simp [Automaton.constant]⟩
theorem Decides.false : Decides N (.constant false) [] False := ⟨by simp [Automaton.constant]⟩

/-- The numbers at some places of a list. -/
def pick (places xs : List Nat) : List Nat := places.map (xs.getD · 0)

/-- The bits at some places of a letter. -/
def pickBits (places : List Nat) (letter : Nat) : Nat :=
  List.rec 0 (fun i _ others => Nat.add (Nat.mul 2 others) (Nat.mod (Nat.shiftRight letter i) 2)) places

theorem state_pick (A : Automaton) (N : Numeration) (places xs : List Nat) : A.state N (pick places xs) =
    A.step (A.state N (pick places (xs.map N.rest))) (pickBits places (N.column xs)) := by
  have column : pickBits places (N.column xs) = N.column (pick places xs) := by
    induction places with
    | nil => rfl
    | cons i places others =>
      show 2 * pickBits places _ + N.column xs >>> i % 2 =
        2 * N.column (pick places xs) + (N.last (xs.getD i 0)).toNat
      rw [others, ← N.testBit_column, Nat.toNat_testBit, Nat.shiftRight_eq_div_pow]
  rw [A.state_eq, column]
  simp only [pick, N.getD_rest, List.map_map, Function.comp_def]

theorem pick_zeros : pick places (List.replicate k 0) = List.replicate places.length 0 := by
  simp only [pick, List.eq_replicate_iff]; grind

/-- `C` joins `A` and `B`, which read the numbers at the places `as` and `bs`. -/
def Witness.joins (W : Witness) (N : Numeration) (arity : Nat) (C : Automaton)
    (op : Bool → Bool → Bool) (A : Automaton) (as : List Nat) (B : Automaton) (bs : List Nat) : Bool :=
  both (W.first 0 = 0 ∧ W.second 0 = 0) <| W.checks N arity C
    (fun s l t => both (Nat.beq (W.first t) (strictly (W.first s) fun a => A.step a (pickBits as l)))
      (Nat.beq (W.second t) (strictly (W.second s) fun b => B.step b (pickBits bs l))))
    fun s => op (A.accepts (W.first s)) (B.accepts (W.second s))

theorem Joins.product {W : Witness} (joins : Joins op P Q R)
    (checked : W.joins N arity C op A as B bs = true) (xs : List Nat) (length : xs.length = arity)
    (left : Decides N A (pick as xs) P) (right : Decides N B (pick bs xs) Q) : Decides N C xs R := by
  simp only [Witness.joins, both_eq, Bool.and_eq_true, decide_eq_true_eq] at checked
  refine W.sound checked.2
    (fun xs s => W.first s = A.state N (pick as xs) ∧ W.second s = B.state N (pick bs xs))
    (by simpa [pick_zeros] using checked.1) ?_ length ?_
  · intro xs s t _ meant edge
    rw [state_pick A, state_pick B, ← meant.1, ← meant.2]
    simpa using edge
  · exact fun s meant => joins.iff _ _ (meant.1 ▸ left.iff) (meant.2 ▸ right.iff)

/-- The first operand settles it. -/
theorem Joins.early (joins : Joins op P Q R) (p r : Bool) (settles : (op p false, op p true) = (r, r))
    (left : Decides N (.constant p) [] P) : Decides N (.constant r) [] R := by
  have := joins.iff p true left.iff
  have := joins.iff p false left.iff
  exact ⟨show r = true ↔ R by grind⟩

/-- The first operand is neutral. -/
theorem Joins.second (joins : Joins op P Q R) (p : Bool) (keeps : (op p false, op p true) = (false, true))
    (left : Decides N (.constant p) [] P) (right : Decides N B xs Q) : Decides N B xs R := by
  have := joins.iff p _ left.iff right.iff
  exact ⟨by cases h : B.accepts (B.state N xs) <;> grind⟩

/-- The second operand is neutral. -/
theorem Joins.first (joins : Joins op P Q R) (q : Bool) (keeps : (op false q, op true q) = (false, true))
    (left : Decides N A xs P) (right : Decides N (.constant q) [] Q) : Decides N A xs R :=
  Joins.second (op := fun q p => op p q) ⟨fun q p hq hp => joins.iff p q hp hq⟩ q keeps right left

end Automata
end
