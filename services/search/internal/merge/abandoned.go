package merge

import (
	"slices"
	"sort"

	"google.golang.org/protobuf/proto"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/usage"
)

// conversation returns the slots that are not abandoned. An abandoned turn was paid for all the same,
// so the nearest turn that counts in reports carries its cost.
func conversation(slots []*Slot) []*Slot {
	kept := slices.DeleteFunc(slices.Clone(slots), func(s *Slot) bool { return s.abandoned })
	if len(kept) == len(slots) || len(kept) == 0 {
		return slots
	}
	payers := slices.DeleteFunc(slices.Clone(kept), func(s *Slot) bool { return !s.lead().counted })
	if len(payers) == 0 {
		payers = kept[len(kept)-1:]
	}
	var spread, lastSpread int64
	for _, slot := range kept {
		if lead := slot.lead(); lead.spread > 0 {
			spread, lastSpread = spread+lead.spread, max(lastSpread, lead.Start)
		}
	}
	for _, slot := range slots {
		// A running total that was recorded after the rewind, and spread over the turns that are left, has the cost already.
		lead := slot.lead()
		if inTotal := lead.exact == 0 && lastSpread > lead.Start && spread >= lead.tokens; slot.abandoned && !inTotal {
			payer := nearest(payers, lead.Start)
			payer.pays = append(payer.pays, slot)
		}
	}
	return kept
}

func nearest(slots []*Slot, at int64) *Slot {
	i := sort.Search(len(slots), func(i int) bool { return startOf(slots[i]) > at })
	if i == len(slots) || i > 0 && at-startOf(slots[i-1]) <= startOf(slots[i])-at {
		i--
	}
	return slots[i]
}

// charge returns a turn with the model calls of abandoned ones added, and no hash. If they have none it returns the turn itself.
func charge(turn *chroniclev1.Turn, abandoned []*chroniclev1.Turn) *chroniclev1.Turn {
	abandoned = slices.DeleteFunc(abandoned, func(t *chroniclev1.Turn) bool { return len(t.GetModelCalls()) == 0 || t.GetInherited() })
	if len(abandoned) == 0 {
		return turn
	}
	turn = proto.CloneOf(turn)
	for _, other := range abandoned {
		turn.ModelCalls, turn.Usage = append(turn.ModelCalls, other.GetModelCalls()...), usage.Add(turn.GetUsage(), other.GetUsage())
	}
	slices.SortStableFunc(turn.GetModelCalls(), func(a, b *chroniclev1.ModelCall) int { return a.GetTime().AsTime().Compare(b.GetTime().AsTime()) })
	turn.Hash = 0
	return turn
}
