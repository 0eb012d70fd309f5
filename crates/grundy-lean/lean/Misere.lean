import Induction
import Tuples

/-! Bouton's rule for misère Nim holds for any sum whose heaps behave like Nim heaps near the end
(Ferguson, "On sums of graph games with last player losing", 1974). -/
namespace Sums

variable {game : Game (List Int)} {splits : Int → List Int → Prop} {idle : Int → Prop}
  {value : Int → Nat} {least heap : Int} {widest : Nat} {heaps next before parts after : List Int}

def AreSmall (value : Int → Nat) (heaps : List Int) : Prop := ∀ heap ∈ heaps, value heap ≤ 1

/-- Play as usual while some value exceeds 1, and the other way round after that. -/
def WinsMisere (value : Int → Nat) (heaps : List Int) : Prop :=
  nimSum value heaps = 0 ↔ AreSmall value heaps

structure IsLikeNim (splits : Int → List Int → Prop) (least : Int) (value : Int → Nat) : Prop where
  small : ∀ heap parts, least ≤ heap → splits heap parts → nimSum value parts ≤ 1 → AreSmall value parts
  paired : ∀ heap parts, least ≤ heap → value heap = 0 → splits heap parts →
    ∃ other, splits heap other ∧ nimSum value other = 1

theorem xor_small {a b : Nat} (first : a ≤ 1) (second : b ≤ 1) : a ^^^ b = (a + b) % 2 :=
  (by decide : ∀ a ≤ 1, ∀ b ≤ 1, a ^^^ b = (a + b) % 2) a first b second

theorem AreSmall.nimSum (small : AreSmall value heaps) : nimSum value heaps ≤ 1 := by
  induction heaps with
  | nil => simp [Sums.nimSum]
  | cons first rest others =>
    have ⟨own, small⟩ := List.forall_mem_cons.1 small
    rw [Sums.nimSum, xor_small own (others small)]
    omega

theorem areSmall_one : AreSmall value (before ++ heap :: after)
    ↔ value heap ≤ 1 ∧ AreSmall value (before ++ after) := by
  simp only [AreSmall, List.forall_mem_append, List.forall_mem_cons, and_left_comm]

/-- If just one value is large, so is the xor. -/
theorem small_of_xor {a b : Nat} (second : b ≤ 1) (both : a ^^^ b ≤ 1) : a ≤ 1 := by
  have := xor_small both second
  rw [Nat.xor_assoc, Nat.xor_self, Nat.xor_zero] at this
  omega

variable (solved : Solved game splits idle least widest value) (like : IsLikeNim splits least value)
include solved

theorem Solved.smallAfter (inside : ∀ x ∈ before ++ heap :: after, least ≤ x)
    (split : splits heap parts) (tidy : Tidies idle (before ++ parts ++ after) next) :
    AreSmall value next ↔ AreSmall value parts ∧ AreSmall value (before ++ after) := by
  obtain ⟨dropped, same, areIdle⟩ := tidy
  have members (heap : Int) := same.mem_iff (a := heap)
  have zeros heap member := solved.zeros heap (solved.within inside split heap member)
  grind [AreSmall]

include like

theorem Solved.fromLoss (inside : ∀ heap ∈ heaps, least ≤ heap) (lost : ¬ WinsMisere value heaps)
    (move : game.move heaps next) : WinsMisere value next := by
  have changes := solved.changes inside move
  obtain ⟨before, heap, after, parts, rfl, split, tidy⟩ := solved.sound _ _ move
  have small := solved.smallAfter inside split tidy
  have := solved.total inside split tidy
  have own := like.small heap parts (inside _ (by simp)) split
  have := @AreSmall.nimSum value next
  have := @AreSmall.nimSum value (before ++ after)
  have := @AreSmall.nimSum value (before ++ heap :: after)
  have := @small_of_xor (nimSum value parts) (nimSum value (before ++ after))
  have := @small_of_xor (value heap) (nimSum value (before ++ after))
  have := @nimSum_one value heap before after
  have := @areSmall_one value heap before after
  unfold WinsMisere at *
  grind

/-- Where all other heaps are small, a move to the right value 0 or 1 leaves a loss. -/
theorem Solved.toLoss (inside : ∀ x ∈ before ++ heap :: after, least ≤ x)
    (others : AreSmall value (before ++ after)) (split : splits heap parts)
    (odd : nimSum value parts = 1 - nimSum value (before ++ after)) :
    ∃ next, game.move (before ++ heap :: after) next ∧ ¬ WinsMisere value next := by
  obtain ⟨next, move, tidy⟩ := solved.complete before heap after parts split
  have own := like.small heap parts (inside _ (by simp)) split (by omega)
  refine ⟨next, move, fun won => ?_⟩
  have zero := won.2 ((solved.smallAfter inside split tidy).2 ⟨own, others⟩)
  rw [solved.total inside split tidy, xor_small own.nimSum others.nimSum] at zero
  have := others.nimSum
  omega

theorem Solved.fromWin (inside : ∀ heap ∈ heaps, least ≤ heap) (won : WinsMisere value heaps)
    (move : game.move heaps next) : ∃ next, game.move heaps next ∧ ¬ WinsMisere value next := by
  by_cases small : AreSmall value heaps
  · obtain ⟨before, heap, after, parts, rfl, split, -⟩ := solved.sound _ _ move
    have own := inside heap (by simp)
    have zero := won.2 small
    have ⟨first, others⟩ := areSmall_one.1 small
    rw [nimSum_one, xor_small first others.nimSum] at zero
    have := others.nimSum
    by_cases none : value heap = 0
    · obtain ⟨other, split, _⟩ := like.paired heap parts own none split
      exact solved.toLoss like inside others split (by omega)
    · obtain ⟨other, split, _⟩ := solved.reaches heap 0 own (by omega)
      exact solved.toLoss like inside others split (by omega)
  · obtain ⟨next, move, zero⟩ := solved.lowers inside (Nat.pos_of_ne_zero (mt won.1 small))
    by_cases isSmall : AreSmall value next
    · obtain ⟨before, heap, after, parts, rfl, split, tidy⟩ := solved.sound _ _ move
      have others := ((solved.smallAfter inside split tidy).1 isSmall).2
      have : ¬ value heap ≤ 1 := fun first => small (areSmall_one.2 ⟨first, others⟩)
      obtain ⟨other, split, odd⟩ :=
        solved.reaches heap (1 - nimSum value (before ++ after)) (inside _ (by simp)) (by omega)
      exact solved.toLoss like inside others split odd
    · exact ⟨next, move, fun won => isSmall (won.1 zero)⟩

theorem Solved.misere (isMisere : ∀ heaps, game.wonAtEnd heaps) :
    ∀ heaps, (∀ heap ∈ heaps, least ≤ heap) →
      (WinsMisere value heaps → Wins game heaps) ∧ (¬ WinsMisere value heaps → Loses game heaps) := by
  refine outcomes_by_induction game _ _ (measure (weight least widest)).wf
    (fun _ _ => solved.stays) (fun _ _ => solved.fromLoss like) ?_ fun heaps inside won => ?_
  · intro heaps inside lost _
    -- Some value is not 0, or else the position would be won.
    have ⟨heap, member, positive⟩ : ∃ heap ∈ heaps, value heap ≠ 0 := by
      have := @nimSum_zero value heaps
      grind [WinsMisere, AreSmall]
    obtain ⟨before, after, rfl⟩ := List.append_of_mem member
    obtain ⟨parts, split, _⟩ := solved.reaches heap 0 (inside _ member) (by omega)
    exact (solved.complete before heap after parts split).imp fun _ => And.left
  · by_cases over : ∃ next, game.move heaps next
    · exact over.elim fun _ move => .inl (solved.fromWin like inside won move)
    · exact .inr ⟨isMisere _, fun next move => over ⟨next, move⟩⟩

omit solved like

/-- `IsLikeNim`, from statements on integers. -/
theorem isLikeNim {term : Int → Int} (choices : ∀ heap, Choices (splits heap))
    (natural : ∀ heap, least ≤ heap → 0 ≤ term heap)
    (solves : Solves splits least widest fun heap => (term heap).toNat)
    (small : ∀ heap, least ≤ heap → (choices heap).every fun parts =>
      xorParts term parts ≤ 1 → Each (term · ≤ 1) parts)
    (paired : ∀ heap, least ≤ heap → term heap = 0 → (choices heap).every fun _ =>
      (choices heap).some fun other => xorParts term other = 1) :
    IsLikeNim splits least fun heap => (term heap).toNat := by
  have total heap parts inside split := xorParts_eq (parts := parts) fun part member =>
    natural part ((solves.lower heap parts inside split).2 part member).1
  constructor
  · intro heap parts inside split low part member
    have := total heap parts inside split
    have := each_iff.1 (((choices heap).every_iff _).1 (small heap inside) parts split (by omega)) part member
    exact Int.toNat_le.2 this
  · intro heap parts inside zero split
    have := natural heap inside
    have ⟨other, split, one⟩ := ((choices heap).some_iff _).1
      (((choices heap).every_iff _).1 (paired heap inside (by omega)) parts split)
    exact ⟨other, split, by have := total heap other inside split; omega⟩

/-- The rule in terms of the xor and the largest of the heaps' values. -/
def MisereRule (total largest : Int) : Prop := total = 0 ∧ largest ≤ 1 ∨ total ≠ 0 ∧ 1 < largest

theorem winsMisere_iff {term : Int → Int} (natural : ∀ heap ∈ heaps, 0 ≤ term heap) :
    WinsMisere (fun heap => (term heap).toNat) heaps
      ↔ MisereRule (Py.xorOf term heaps) (Py.maxOf term heaps) := by
  have small : AreSmall (fun heap => (term heap).toNat) heaps ↔ Py.maxOf term heaps ≤ 1 := by
    clear natural
    induction heaps with
    | nil => simp [AreSmall, Py.maxOf]
    | cons first rest others =>
      rw [AreSmall, List.forall_mem_cons, ← AreSmall, others, Py.maxOf]
      omega
  rw [WinsMisere, MisereRule, small, xorOf_eq natural]
  omega

theorem misereClaim {term : Int → Int} {formula rule : Prop}
    (solved : Solved game splits idle least widest fun heap => (term heap).toNat)
    (like : IsLikeNim splits least fun heap => (term heap).toNat)
    (isMisere : ∀ heaps, game.wonAtEnd heaps) (natural : ∀ heap, least ≤ heap → 0 ≤ term heap)
    (inside : ∀ heap ∈ heaps, least ≤ heap) (agrees : (formula → rule) ∧ (rule → formula))
    (isRule : rule = MisereRule (Py.xorOf term heaps) (Py.maxOf term heaps)) :
    (formula → Wins game heaps) ∧ (¬ formula → Loses game heaps) := by
  rw [iff_def.2 agrees, isRule, ← winsMisere_iff fun heap member => natural heap (inside heap member)]
  exact solved.misere like isMisere heaps inside

end Sums
