import Bits
import Choices
import Mex
import Splitting
import SpragueGrundy

/-! From statements about a few integers to the values of a game on heaps. -/
namespace Sums

variable {splits : Int → List Int → Prop} {value : Int → Nat} {term : Int → Int} {least : Int}
  {widest : Nat} {parts : List Int}

def xorParts (term : Int → Int) : List Int → Int
  | [] => 0
  | [only] => term only
  | first :: rest => Py.xor (term first) (xorParts term rest)

theorem xor_natural {a : Int} (natural : 0 ≤ a) (b : Nat) : Py.xor a b = (a.toNat ^^^ b : Nat) := by
  obtain ⟨a, rfl⟩ := Int.eq_ofNat_of_zero_le natural
  rfl

theorem xorParts_eq (natural : ∀ part ∈ parts, 0 ≤ term part) :
    xorParts term parts = nimSum (fun heap => (term heap).toNat) parts := by
  induction parts using xorParts.induct with
  | case1 => rfl
  | case2 only => simpa [xorParts, nimSum] using (Int.max_eq_left (natural only (by simp))).symm
  | case3 first rest more others =>
    have ⟨own, natural⟩ := List.forall_mem_cons.1 natural
    rw [xorParts.eq_3 _ _ _ more, others natural, xor_natural own, nimSum]

/-- There are at most so many parts, and each is smaller than the heap. -/
def AreLower (least heap : Int) : List Int → Nat → Prop
  | [], _ => True
  | _ :: _, 0 => False
  | first :: rest, most + 1 => least ≤ first ∧ first < heap ∧ AreLower least heap rest most

theorem AreLower.spec {heap : Int} (lower : AreLower least heap parts widest) :
    parts.length ≤ widest ∧ ∀ part ∈ parts, least ≤ part ∧ part < heap := by
  induction parts generalizing widest with
  | nil => simp
  | cons first rest others => cases widest <;> grind [AreLower]

theorem solves_by_mex (choices : ∀ heap, Choices (splits heap))
    (lower : ∀ heap, least ≤ heap → (choices heap).every (AreLower least heap · widest))
    (natural : ∀ heap, least ≤ heap → 0 ≤ term heap)
    (differs : ∀ heap, least ≤ heap → (choices heap).every (xorParts term · ≠ term heap))
    (reaches : ∀ heap m, least ≤ heap → 0 ≤ m → m < term heap →
      (choices heap).some (xorParts term · = m)) :
    Solves splits least widest fun heap => (term heap).toNat := by
  have lower heap parts inside split := (((choices heap).every_iff _).1 (lower heap inside) parts split).spec
  have total heap parts inside split := xorParts_eq (parts := parts) fun part member =>
    natural part ((lower heap parts inside split).2 part member).1
  refine ⟨lower, fun heap parts inside split => ?_, fun heap m inside less => ?_⟩
  · have := ((choices heap).every_iff _).1 (differs heap inside) parts split
    have := total heap parts inside split
    have := natural heap inside
    omega
  · have ⟨parts, split, _⟩ := ((choices heap).some_iff _).1 (reaches heap m inside (by omega) (by omega))
    exact ⟨parts, split, by have := total heap parts inside split; omega⟩

theorem Solves.ofSplitting {own : Int → List Int → Prop} (solves : Solves splits least widest value)
    (same : ∀ heap parts, splits heap parts ↔ ∃ next, own heap next ∧ parts = next)
    (heap : Int) (inside : least ≤ heap) : HasValue (Game.splitting own) [heap] (value heap) := by
  obtain rfl : splits = own := by ext; simp [same]
  have solved : Solved (Game.splitting splits) splits (fun _ => False) least widest value := by
    refine ⟨⟨?_, ?_⟩, solves, fun _ _ => False.elim⟩
    · intro _ _ ⟨before, heap, after, parts, whole, split, next⟩
      exact ⟨before, heap, after, parts, whole, split, next ▸ .refl⟩
    · exact fun before heap after parts split => ⟨_, ⟨before, heap, after, parts, rfl, split, rfl⟩, .refl⟩
  simpa [nimSum] using solved.hasValue [heap] (by simpa)

/-- For a game whose moves always leave one heap. -/
theorem Solves.ofSingle {game : Game Int} (solves : Solves splits least widest value)
    (same : ∀ heap parts, splits heap parts ↔ ∃ next, game.move heap next ∧ parts = [next])
    (heap : Int) (inside : least ≤ heap) : HasValue game heap (value heap) := by
  induction heap using (measure fun heap : Int => (heap - least).toNat).wf.induction with
  | _ heap earlier =>
    have split next move := (same heap [next]).2 ⟨next, move, rfl⟩
    refine .mex value (fun next move => ?_) (fun next move => ?_) fun m less => ?_
    · have := (solves.lower heap _ inside (split next move)).2 next (by simp)
      exact earlier next (show (next - least).toNat < (heap - least).toNat by omega) this.1
    · simpa [nimSum] using solves.differs heap _ inside (split next move)
    · obtain ⟨parts, split, reached⟩ := solves.reaches heap m inside less
      obtain ⟨next, move, rfl⟩ := (same heap parts).1 split
      exact ⟨next, move, by simpa [nimSum] using reached⟩

/-- `legal` may be asked at the end of each loop. -/
theorem legal_last {α : Type} {set legal last : α → Prop} (choices : Choices set) :
    choices.some (fun x => legal x ∧ last x) ↔ ∃ x, (set x ∧ legal x) ∧ last x := by
  simp only [choices.some_iff, and_assoc]

theorem parts_legal_last {set last : List Int → Prop} {legal : Int → Prop} (choices : Choices set) :
    choices.some (fun x => Each legal x ∧ last x) ↔ ∃ x, (set x ∧ ∀ part ∈ x, legal part) ∧ last x := by
  simp only [legal_last, each_iff]

variable {P : Type} {game : Game P} {p : P} {n : Nat} {total : Int}

theorem valueClaim {formula : Int} (has : HasValue game p n) (same : total = n)
    (agrees : formula = total) : 0 ≤ formula ∧ HasValue game p formula.toNat := by
  simpa [agrees, same] using has

theorem outcomeClaim {formula : Prop} (normal : ∀ p, ¬ game.wonAtEnd p) (has : HasValue game p n)
    (same : total = n) (agrees : (formula → total ≠ 0) ∧ (total ≠ 0 → formula)) :
    (formula → Wins game p) ∧ (¬ formula → Loses game p) := by
  have := has.outcome normal
  grind

end Sums
