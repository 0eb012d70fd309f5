import Game

/-- A relation that holds nowhere is well founded. It ends a lexicographic ranking. -/
theorem ranking_nil : WellFounded fun (_ _ : P) => False :=
  ⟨fun p => ⟨p, fun _ h => h.elim⟩⟩

/-- A step lowers `rank`, which was not negative, or else does not raise it and is a step of `rest`. -/
theorem ranking_cons (rank : P → Int) {rest : P → P → Prop} (ends : WellFounded rest) :
    WellFounded fun q p => (rank q < rank p ∧ 0 ≤ rank p) ∨ (rank q ≤ rank p ∧ rest q p) := by
  have below : ∀ (bound : Nat) p, (rank p + 1).toNat < bound →
      Acc (fun q p => (rank q < rank p ∧ 0 ≤ rank p) ∨ (rank q ≤ rank p ∧ rest q p)) p := by
    intro bound
    induction bound with
    | zero => omega
    | succ bound lower =>
      intro p
      induction p using ends.induction with
      | _ p level =>
        refine fun _ => ⟨p, fun q step => ?_⟩
        rcases step with _ | ⟨_, step⟩
        · exact lower q (by omega)
        · exact level q step (by omega)
  exact ⟨fun p => below _ p (Nat.lt_succ_self _)⟩

/-- If play stays `inside` and ends, a set that obeys the rule for outcomes is the set of wins. -/
theorem outcomes_by_induction (game : Game P) (inside wins : P → Prop) {lower : P → P → Prop}
    (ends : WellFounded lower)
    (stays : ∀ p q, inside p → game.move p q → inside q ∧ lower q p)
    (losses : ∀ p q, inside p → ¬ wins p → game.move p q → wins q)
    (lastLosses : ∀ p, inside p → ¬ wins p → game.wonAtEnd p → ∃ q, game.move p q)
    (winning : ∀ p, inside p → wins p →
      (∃ q, game.move p q ∧ ¬ wins q) ∨ (game.wonAtEnd p ∧ ∀ q, ¬ game.move p q)) :
    ∀ p, inside p → (wins p → Wins game p) ∧ (¬ wins p → Loses game p) := by
  intro p
  induction p using ends.induction with
  | _ p earlier =>
    intro here
    have option q (move : game.move p q) := earlier q (stays p q here move).2 (stays p q here move).1
    constructor
    · intro won
      rcases winning p here won with ⟨q, move, lost⟩ | ⟨atEnd, over⟩
      · exact .byMove move ((option q move).2 lost)
      · exact .atEnd over atEnd
    · refine fun lost => .intro (fun over atEnd => ?_) fun q move => ?_
      · exact (lastLosses p here lost atEnd).elim over
      · exact (option q move).1 (losses p q here lost move)

/-- Modus ponens, with the premise first so that Lean knows its type. -/
theorem Induction.via {a b : Prop} (premise : a) (step : a → b) : b := step premise

theorem Induction.outcome_of_outcome {wins formula won lost : Prop}
    (known : (wins → won) ∧ (¬ wins → lost)) (same : (formula → wins) ∧ (wins → formula)) :
    (formula → won) ∧ (¬ formula → lost) :=
  ⟨known.1 ∘ same.1, known.2 ∘ mt same.2⟩
