import Value

/-- If play stays `inside` and ends, a function that obeys the mex rule is the Grundy value. -/
theorem values_by_induction (game : Game P) (inside : P → Prop) (value : P → Int)
    {lower : P → P → Prop} (ends : WellFounded lower)
    (stays : ∀ p q, inside p → game.move p q → inside q ∧ lower q p)
    (natural : ∀ p, inside p → 0 ≤ value p)
    (differs : ∀ p q, inside p → game.move p q → value q ≠ value p)
    (reaches : ∀ p m, inside p → 0 ≤ m → m < value p → ∃ q, game.move p q ∧ value q = m) :
    ∀ p, inside p → 0 ≤ value p ∧ HasValue game p (value p).toNat := by
  intro p
  induction p using ends.induction with
  | _ p earlier =>
    intro here
    have option q (move : game.move p q) := earlier q (stays p q here move).2 (stays p q here move).1
    have own := natural p here
    refine ⟨own, .mex (fun q => (value q).toNat) (fun q move => (option q move).2) ?_ ?_⟩
    · intro q move
      have := differs p q here move
      have := (option q move).1
      omega
    · intro m _
      obtain ⟨q, move, _⟩ := reaches p m here (by omega) (by omega)
      exact ⟨q, move, by omega⟩

/-- Under normal play, the player to move loses exactly where the Grundy value is 0. -/
theorem HasValue.outcome {game : Game P} (normal : ∀ p, ¬ game.wonAtEnd p) (has : HasValue game p n) :
    (n ≠ 0 → Wins game p) ∧ (n = 0 → Loses game p) := by
  induction has with
  | mex value _ differs reaches option =>
    constructor
    · intro _
      obtain ⟨q, move, zero⟩ := reaches 0 (by omega)
      exact .byMove move ((option q move).2 zero)
    · exact fun zero => .intro (fun _ => normal _) fun q move => (option q move).1 (zero ▸ differs q move)

theorem Induction.value_of_value {game : Game P} {value formula : Int}
    (known : 0 ≤ value ∧ HasValue game p value.toNat) (same : formula = value) :
    0 ≤ formula ∧ HasValue game p formula.toNat :=
  same ▸ known

theorem Induction.outcome_of_value {game : Game P} {value : Int} {formula : Prop}
    (normal : ∀ p, ¬ game.wonAtEnd p) (known : 0 ≤ value ∧ HasValue game p value.toNat)
    (same : (formula → value ≠ 0) ∧ (value ≠ 0 → formula)) :
    (formula → Wins game p) ∧ (¬ formula → Loses game p) :=
  have outcome := known.2.outcome normal
  ⟨fun holds => outcome.1 (by have := same.1 holds; omega),
    fun fails => outcome.2 (by have := mt same.2 fails; omega)⟩
