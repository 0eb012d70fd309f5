import Heaps
import Masks

/-! The periodicity theorem of Guy and Smith, "The G-values of various games", 1956. From some heap
on, the options of a heap and of one that is a period larger differ only by periods. So a periodic
table that obeys the mex rule up to there obeys it everywhere. -/
namespace Sums

variable {splits : Int → List Int → Prop} {value : Int → Nat} {least start period bound : Int} {widest : Nat}

/-- `table` has `width` bits for each heap up to the end of the first period. -/
def periodic (table width start period : Nat) (heap : Int) : Nat :=
  let place := bif Nat.ble start heap.toNat
    then Nat.add start (Nat.mod (Nat.sub heap.toNat start) period) else heap.toNat
  Nat.mod (Nat.shiftRight table (Nat.mul width place)) (Nat.pow 2 width)

theorem periodic_repeats (table width start period : Nat) (heap : Int) (late : start ≤ heap) :
    periodic table width start period (heap + period)
      = periodic table width start period heap := by
  obtain ⟨more, rfl⟩ : ∃ more : Nat, heap = (start + more : Nat) := ⟨(heap - start).toNat, by omega⟩
  have residue : Nat.mod (more + period) period = Nat.mod more period := Nat.add_mod_right ..
  simp only [periodic, ← Int.natCast_add, Int.toNat_natCast, Nat.add_assoc, Nat.sub_eq,
    Nat.ble_eq_true_of_le (Nat.le_add_right ..), cond_true, Nat.add_sub_cancel_left, residue]

/-- What holds of some first heaps, and then carries over by a period, holds of all. -/
theorem by_period {claim : Int → Prop} (sizes : 0 < period ∧ least ≤ start)
    (first : Between least (start + period) claim)
    (step : ∀ heap, start ≤ heap → claim heap → claim (heap + period))
    (heap : Int) (inside : least ≤ heap) : claim heap := by
  induction heap using (measure fun heap : Int => (heap - least).toNat).wf.induction with
  | _ heap earlier =>
    by_cases early : heap < start + period
    · exact first heap inside early
    · simpa using step (heap - period) (by omega)
        (earlier _ (show (heap - period - least).toNat < (heap - least).toNat by omega) (by omega))

/-- Each part is the same in both lists, or is late and a period larger in the second. -/
def AreShifted (start period : Int) : List Int → List Int → Prop
  | [], [] => True
  | a :: rest, b :: others => (b = a ∨ start ≤ a ∧ b = a + period) ∧ AreShifted start period rest others
  | _, _ => False

theorem AreShifted.nimSum (repeats : ∀ heap, start ≤ heap → value (heap + period) = value heap) :
    ∀ {parts others}, AreShifted start period parts others → nimSum value others = nimSum value parts
  | [], [], _ => rfl
  | _ :: _, _ :: _, ⟨first, rest⟩ => by have := AreShifted.nimSum repeats rest; grind [Sums.nimSum]

def isMex (mask n : Nat) : Bool := Nat.beq (mask % 2 ^ (n + 1)) (2 ^ n - 1)

theorem isMex_iff {mask n m : Nat} (mex : isMex mask n = true) (low : m ≤ n) : mask.testBit m ↔ m < n := by
  have := congrArg (Nat.testBit · m) (Nat.eq_of_beq_eq_true mex)
  simp only [Nat.testBit_mod_two_pow, Nat.testBit_two_pow_sub_one] at this
  grind

/-- From `bound` on, the options of heaps a period apart differ only by periods. -/
structure Recurs (splits : Int → List Int → Prop) (widest : Nat) (start period bound : Int) : Prop where
  lower : ∀ heap parts, 0 ≤ heap → splits heap parts → AreLower 0 heap parts widest
  up : ∀ heap parts, bound ≤ heap → splits heap parts →
    ∃ others, splits (heap + period) others ∧ AreShifted start period parts others
  down : ∀ heap others, bound ≤ heap → splits (heap + period) others →
    ∃ parts, splits heap parts ∧ AreShifted start period parts others

theorem Recurs.ofChoices (choices : ∀ heap, Choices (splits heap))
    (lower : ∀ heap, 0 ≤ heap → (choices heap).every (AreLower 0 heap · widest))
    (up : ∀ heap, bound ≤ heap → (choices heap).every fun parts =>
      (choices (heap + period)).some (AreShifted start period parts))
    (down : ∀ heap, bound ≤ heap → (choices (heap + period)).every fun others =>
      (choices heap).some (AreShifted start period · others)) :
    Recurs splits widest start period bound where
  lower heap parts inside := (Choices.every_iff ..).1 (lower heap inside) parts
  up heap parts late split :=
    (Choices.some_iff ..).1 ((Choices.every_iff ..).1 (up heap late) parts split)
  down heap others late split :=
    (Choices.some_iff ..).1 ((Choices.every_iff ..).1 (down heap late) others split)

theorem Recurs.or {more : Int → List Int → Prop} (first : Recurs splits widest start period bound)
    (second : Recurs more widest start period bound) :
    Recurs (fun heap parts => splits heap parts ∨ more heap parts) widest start period bound where
  lower heap parts inside split :=
    split.elim (first.lower heap parts inside) (second.lower heap parts inside)
  up heap parts late split := by
    have := first.up heap parts late; have := second.up heap parts late; grind
  down heap parts late split := by
    have := first.down heap parts late; have := second.down heap parts late; grind

theorem Recurs.solves (recurs : Recurs splits widest start period bound)
    (masks : ∀ heap, Mask value (splits heap))
    (repeats : ∀ heap, start ≤ heap → value (heap + period) = value heap)
    (table : Between 0 (bound + period) fun heap => isMex (masks heap).bits (value heap))
    (sizes : 0 < period ∧ 0 ≤ bound ∧ start ≤ bound) : Solves splits 0 widest value := by
  have mex : ∀ heap, 0 ≤ heap → ∀ m ≤ value heap,
      (∃ parts, splits heap parts ∧ nimSum value parts = m) ↔ m < value heap := by
    refine by_period ⟨sizes.1, sizes.2.1⟩ (fun heap low high m most => ?_) fun heap late earlier m => ?_
    · exact ((masks heap).exact m).symm.trans (isMex_iff (table heap low high) most)
    rw [repeats heap (by omega)]
    refine fun low => Iff.trans ⟨fun ⟨others, split, total⟩ => ?_, fun ⟨parts, split, total⟩ => ?_⟩ (earlier m low)
    · have ⟨parts, split, shifted⟩ := recurs.down heap others late split
      exact ⟨parts, split, (shifted.nimSum repeats).symm.trans total⟩
    · have ⟨others, split, shifted⟩ := recurs.up heap parts late split
      exact ⟨others, split, (shifted.nimSum repeats).trans total⟩
  exact ⟨fun heap parts inside split => (recurs.lower heap parts inside split).spec,
    fun heap parts inside split same => Nat.lt_irrefl _ ((mex heap inside _ (Nat.le_refl _)).1 ⟨parts, split, same⟩),
    fun heap m inside less => (mex heap inside m (Nat.le_of_lt less)).2 less⟩

/-- A formula that repeats, and has the table's values until both do, has them everywhere. -/
theorem values_agree {formula : Int → Int} (sizes : 0 < period ∧ least ≤ bound ∧ start ≤ bound)
    (repeats : ∀ heap, start ≤ heap → value (heap + period) = value heap)
    (first : Between least (bound + period) fun heap => formula heap = value heap)
    (step : ∀ heap, bound ≤ heap → formula (heap + period) = formula heap) :
    ∀ heap, least ≤ heap → formula heap = value heap :=
  by_period ⟨sizes.1, sizes.2.1⟩ first fun heap late earlier => by
    rw [step heap late, repeats heap (by omega), earlier]

theorem outcomes_agree {wins : Int → Prop} (sizes : 0 < period ∧ least ≤ bound ∧ start ≤ bound)
    (repeats : ∀ heap, start ≤ heap → value (heap + period) = value heap)
    (first : Between least (bound + period) fun heap => wins heap ↔ (value heap : Int) ≠ 0)
    (step : ∀ heap, bound ≤ heap → (wins (heap + period) → wins heap) ∧ (wins heap → wins (heap + period)))
    (heap : Int) (inside : least ≤ heap) :
    (wins heap → (value heap : Int) ≠ 0) ∧ ((value heap : Int) ≠ 0 → wins heap) := by
  refine iff_def.1 (by_period ⟨sizes.1, sizes.2.1⟩ first (fun heap late earlier => ?_) heap inside)
  rw [repeats heap (by omega), ← earlier]
  exact iff_def.2 (step heap late)

end Sums
