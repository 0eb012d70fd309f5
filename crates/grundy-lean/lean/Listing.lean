/-- A set with a list of its members, so that Lean can compute what a relation allows. -/
structure Listing (set : α → Prop) where
  members : List α
  exact : ∀ x, set x ↔ x ∈ members

namespace Listing

def none : Listing fun (_ : α) => False := ⟨[], by simp⟩

def one (only : α) : Listing fun x => x = only := ⟨[only], by simp⟩

def cons (first : Int) {a : α → Prop} (rest : Listing a) :
    Listing fun (x : Int × α) => x.1 = first ∧ a x.2 :=
  ⟨rest.members.map (first, ·), fun (x, y) => by have := rest.exact y; grind⟩

def or {a b : α → Prop} (first : Listing a) (second : Listing b) : Listing fun x => a x ∨ b x :=
  ⟨first.members ++ second.members, by simp [← first.exact, ← second.exact]⟩

def when (test : Prop) [Decidable test] {a : α → Prop} (body : Listing a) :
    Listing fun x => test ∧ a x :=
  ⟨if test then body.members else [], by by_cases test <;> simp [*, ← body.exact]⟩

def range (start stop : Int) {a : Int → α → Prop} (body : ∀ i, Listing (a i)) :
    Listing fun x => ∃ i, start ≤ i ∧ i < stop ∧ a i x where
  members := (List.range (stop - start).toNat).flatMap fun (i : Nat) => (body (start + i)).members
  exact x := by
    simp only [List.mem_flatMap, List.mem_range, ← (body _).exact]
    constructor
    · intro ⟨i, _, _, member⟩
      exact ⟨(i - start).toNat, by omega, by rwa [show start + (i - start).toNat = i by omega]⟩
    · exact fun ⟨i, _, member⟩ => ⟨start + i, by omega, by omega, member⟩

def filter {a : α → Prop} (all : Listing a) (test : α → Prop) [DecidablePred test] :
    Listing fun x => a x ∧ test x :=
  ⟨all.members.filter test, by simp [← all.exact]⟩

/-- Lists the moves at each place of a tuple. -/
def places (items : List Int) {a : List Int → Int → List Int → α → Prop}
    (body : ∀ before item after, Listing (a before item after)) :
    Listing fun x => ∃ before item after, items = before ++ item :: after ∧ a before item after x where
  members := (List.range items.length).flatMap fun i =>
    (body (items.take i) (items.getD i 0) (items.drop (i + 1))).members
  exact x := by
    simp only [List.mem_flatMap, List.mem_range]
    constructor
    · rintro ⟨before, item, after, rfl, member⟩
      exact ⟨before.length, by simp, ((body ..).exact x).1 (by simpa using member)⟩
    · exact fun ⟨i, inside, member⟩ => ⟨_, _, _, by simp [inside], ((body ..).exact x).2 member⟩

def copy {a b : α → Prop} (listing : Listing a) (same : ∀ x, b x ↔ a x) : Listing b :=
  ⟨listing.members, fun x => (same x).trans (listing.exact x)⟩

/-- Compares each set with the list beside it in a table, by computation. That is quick where the two
are in the same order. -/
theorem agrees [DecidableEq α] {sets : β → α → Prop} (listings : ∀ p, Listing (sets p))
    (table : List (β × List α))
    (same : (table.all fun row => (listings row.1).members == row.2
      || (listings row.1).members.all (row.2.contains ·) && row.2.all ((listings row.1).members.contains ·)) = true) :
    ∀ row ∈ table, ∀ x, sets row.1 x ↔ x ∈ row.2 := by
  intro row isRow x
  simp only [List.all_eq_true, Bool.or_eq_true, Bool.and_eq_true, beq_iff_eq, List.contains_iff_mem] at same
  exact ((listings row.1).exact x).trans ((same row isRow).elim (· ▸ .rfl) fun both => ⟨both.1 x, both.2 x⟩)

end Listing
