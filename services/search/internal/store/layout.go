package store

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/document"
	"github.com/chronicle/chronicle/services/search/internal/merge"
)

// window is the number of turns in memory at once, however long the session is.
const window = 256

// mixedVersions is the filter version of a head whose texts went through different filters.
const mixedVersions = "mixed"

// A layout brings a session's rows in line with its copies.
type layout struct {
	rows   Rows
	states map[uint64]RowState
	write  *Write
}

// state returns the state that a row has once the write is applied.
func (l *layout) state(hash uint64) (RowState, bool) {
	if row, ok := l.write.rows[hash]; ok {
		return row.RowState, true
	}
	state, ok := l.states[hash]
	return state, ok
}

// replacesRows reports whether the write has other content for a row than is stored. Copies
// share rows, so that can be so even when the write's own copy is unchanged.
func (l *layout) replacesRows() bool {
	for _, hash := range l.write.copy.GetTurnHashes() {
		if row, ok := l.write.rows[hash]; ok && row.Digest != l.states[hash].Digest {
			return true
		}
	}
	return false
}

func (l *layout) stage(ctx context.Context) error {
	for hash, row := range l.write.rows {
		if _, ok := l.states[hash]; !ok {
			if err := l.rows.Put(ctx, row); err != nil {
				return err
			}
		}
	}
	return nil
}

// lay merges the copies, places the merged turns, keeps the copies' other turns as spares and deletes the rest.
func (l *layout) lay(ctx context.Context, key Key, stored []*storagev1.StoredCopy) (*storagev1.Head, error) {
	head := &storagev1.Head{Copies: stored}
	copies := make([]*chroniclev1.Copy, len(stored))
	for i, c := range stored {
		copies[i] = c.GetCopy()
	}
	merged := merge.New(copies, func(hash uint64) (int64, bool) {
		state, ok := l.state(hash)
		return state.Time, ok
	})
	head.Home = l.home(copies)
	if err := l.place(ctx, head, merged); err != nil {
		return nil, err
	}
	head.Session, head.Repositories = merged.Session()
	head.Session.Owner, head.Session.Id = key.Owner, key.ID
	head.FilterVersion = l.filterVersion(copies)
	return head, l.keepSpares(ctx, head)
}

func (l *layout) place(ctx context.Context, head *storagev1.Head, merged *merge.Merge) error {
	agent := merged.Described().GetAgent()
	// What the session has apart from its turns is indexed with its first searchable turn.
	pending := document.Of(slices.Values(document.SessionPassages(merged.Described())))
	for slots := range slices.Chunk(merged.Slots(), window) {
		turns, err := l.load(ctx, slices.Concat(slots...))
		if err != nil {
			return err
		}
		for _, slot := range slots {
			turn := merged.Turn(slot, turns)
			if turn == nil {
				continue
			}
			if turn.GetHash() == 0 {
				turn.Hash = Digest(turn)
			}
			var extra document.Document
			if !turn.GetChronicleOnly() {
				extra, pending = pending, extra
			}
			if err := l.placeTurn(ctx, turn, int32(len(head.GetTurnHashes())), agent, head.GetHome(), extra); err != nil {
				return err
			}
			head.TurnHashes = append(head.TurnHashes, turn.GetHash())
		}
	}
	return nil
}

func placementOf(position int32, agent, home string, extra document.Document) uint64 {
	return DigestOf(uint64(position), xxhash.Sum64String(agent+"\n"+home+"\n"+extra[0]+extra[1]+extra[2]+extra[3])) | 1
}

func (l *layout) placeTurn(ctx context.Context, turn *chroniclev1.Turn, position int32, agent, home string, extra document.Document) error {
	placement := placementOf(position, agent, home, extra)
	stored, known := l.states[turn.GetHash()]
	prepared, fresh := l.write.rows[turn.GetHash()]
	if known && stored.Placement == placement && (!fresh || prepared.Digest == stored.Digest) {
		return nil
	}
	if !fresh {
		var err error
		if prepared, err = newRow(turn); err != nil {
			return err
		}
	}
	row := *prepared
	row.Position, row.Placement, row.Agent, row.Home = position, placement, agent, home
	own, analysed := l.write.documents[row.Digest]
	if !analysed {
		own = documentOf(turn)
	}
	row.Document = own.Join(extra)
	return l.rows.Put(ctx, &row)
}

func (l *layout) keepSpares(ctx context.Context, head *storagev1.Head) error {
	kept := make(map[uint64]bool, len(head.GetTurnHashes()))
	for _, hash := range head.GetTurnHashes() {
		kept[hash] = true
	}
	var changed []uint64
	for _, stored := range head.GetCopies() {
		for _, hash := range stored.GetCopy().GetTurnHashes() {
			if state, ok := l.state(hash); ok && !kept[hash] && (state != l.states[hash] || state.Placement != 0) {
				changed = append(changed, hash)
			}
			kept[hash] = true
		}
	}
	for hashes := range slices.Chunk(changed, window) {
		turns, err := l.load(ctx, hashes)
		if err != nil {
			return err
		}
		for _, turn := range turns {
			row, err := newRow(turn)
			if err == nil {
				err = l.rows.Put(ctx, row)
			}
			if err != nil {
				return err
			}
		}
	}
	for hash := range l.states {
		if !kept[hash] {
			if err := l.rows.Delete(ctx, hash); err != nil {
				return err
			}
		}
	}
	return nil
}

// load returns turns from the write where it has them, and otherwise from the store.
func (l *layout) load(ctx context.Context, hashes []uint64) (map[uint64]*chroniclev1.Turn, error) {
	turns := make(map[uint64]*chroniclev1.Turn, len(hashes))
	var wanted []uint64
	for _, hash := range hashes {
		if row, ok := l.write.rows[hash]; ok {
			turns[hash] = row.Turn
		} else {
			wanted = append(wanted, hash)
		}
	}
	if len(wanted) == 0 {
		return turns, nil
	}
	loaded, err := l.rows.Load(ctx, wanted)
	for _, turn := range loaded {
		turns[turn.GetHash()] = turn
	}
	return turns, err
}

// home returns the only repository that the copies worked in, or "".
func (l *layout) home(copies []*chroniclev1.Copy) string {
	repositories := map[string]bool{}
	for _, c := range copies {
		repositories[strings.ToLower(c.GetSession().GetRepository())] = true
		for _, hash := range c.GetTurnHashes() {
			state, _ := l.state(hash)
			repositories[state.Repository] = true
		}
	}
	if delete(repositories, ""); len(repositories) != 1 {
		return ""
	}
	return slices.Collect(maps.Keys(repositories))[0]
}

func (l *layout) filterVersion(copies []*chroniclev1.Copy) string {
	var version string
	for i, c := range copies {
		if i == 0 {
			version = c.GetFilterVersion()
		}
		differs := func(hash uint64) bool {
			state, ok := l.state(hash)
			return ok && state.FilterVersion != version
		}
		if c.GetFilterVersion() != version || slices.ContainsFunc(c.GetTurnHashes(), differs) {
			return mixedVersions
		}
	}
	return version
}
