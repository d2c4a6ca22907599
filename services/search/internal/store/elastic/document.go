package elastic

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
	"google.golang.org/protobuf/proto"

	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/index/document"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// The kinds of document in the index of sessions.
const (
	kindHead = "head"
	kindTurn = "turn"
)

// A name is the hash of something of an owner's: a session, or a repository.
type name [sha256.Size]byte

func nameOf(owner, thing string) name {
	return sha256.Sum256([]byte(strconv.Itoa(len(owner)) + ":" + owner + thing))
}

// number is what queries group and filter by, which is quicker on numbers than on strings.
func (n name) number() int64 { return int64(binary.BigEndian.Uint64(n[:])) }

func (n name) String() string { return base64.RawURLEncoding.EncodeToString(n[:18]) }

// routing is a hash, since an owner's name may hold a comma and does not belong in a URL.
func routing(owner string) string { return strconv.FormatUint(xxhash.Sum64String(owner), 36) }

func headAddress(key store.Key) address {
	return address{ID: nameOf(key.Owner, key.ID).String(), Routing: routing(key.Owner)}
}

// row returns the address of a row of the session whose head is at a.
func (a address) row(hash uint64) address {
	return address{ID: a.ID + "." + strconv.FormatUint(hash, 36), Routing: a.Routing}
}

// labels is the fields that heads and turns both have. Those of a head cover all its rows.
type labels struct {
	Kind    string `json:"kind"`
	Owner   string `json:"owner"`
	ID      string `json:"id"`
	Session int64  `json:"session"`
	// SoleRepository is the number of the owner's repository that all of the session's work was in.
	SoleRepository int64  `json:"home,omitempty"`
	Agent          string `json:"agent,omitempty"`
	// Repository has each repository whole, and from each slash on.
	Repository []string `json:"repository,omitempty"`
	Branch     []string `json:"branch,omitempty"`
	// Digest has 32 bits, so that the engine's floating-point sums of it are exact.
	Digest uint32 `json:"digest"`
}

func (l labels) key() store.Key { return store.Key{Owner: l.Owner, ID: l.ID} }

func newLabels(kind string, key store.Key, agent, soleRepository string, digest uint64) labels {
	l := labels{Kind: kind, Owner: key.Owner, ID: key.ID, Session: nameOf(key.Owner, key.ID).number(), Agent: agent, Digest: uint32(digest)}
	if soleRepository != "" {
		l.SoleRepository = nameOf(key.Owner, soleRepository).number()
	}
	return l
}

func (l *labels) addPlace(repository, branch string) {
	for rest, more := repository, repository != ""; more; _, rest, more = strings.Cut(rest, "/") {
		l.Repository = append(l.Repository, rest)
	}
	if branch != "" {
		l.Branch = append(l.Branch, branch)
	}
}

type headDocument struct {
	labels
	Visible   bool  `json:"visible"`
	FirstTime int64 `json:"first_time"`
	EndTime   int64 `json:"end_time"`
	// FilterVersion is absent if there are no copies.
	FilterVersion *string `json:"filter_version,omitempty"`
	// DirtyUntil is set while the rows may not match the head. It is when the writer's claim ends,
	// in Unix milliseconds.
	DirtyUntil int64  `json:"dirty_until,omitempty"`
	Head       []byte `json:"head"`
	Manifest   []byte `json:"manifest,omitempty"`
}

func newHeadDocument(head *storagev1.Head, states map[uint64]store.RowState) (headDocument, error) {
	body, err := proto.Marshal(head)
	if err != nil {
		return headDocument{}, err
	}
	session, manifest := head.GetSession(), newManifest(states)
	d := headDocument{
		labels:  newLabels(kindHead, store.KeyOf(session), session.GetAgent(), head.GetSoleRepository(), xxhash.Sum64(body)),
		Visible: session.GetTurnCount() > 0, EndTime: session.GetEndTime().AsTime().UnixMilli(), Head: body,
	}
	if len(head.GetCopies()) > 0 {
		d.FilterVersion = new(head.GetFilterVersion())
	}
	if len(states) > 0 {
		d.FirstTime = slices.Min(manifest.GetTimes())
	}
	// These fields only narrow a query down, so it does no harm that unplaced rows count too.
	for _, label := range manifest.GetLabels() {
		d.addPlace(label.GetRepository(), label.GetBranch())
	}
	d.Manifest, err = proto.Marshal(manifest)
	return d, err
}

func (d headDocument) head() (*storagev1.Head, error) { return store.Decode[storagev1.Head](d.Head) }

func newManifest(states map[uint64]store.RowState) *storagev1.Manifest {
	m := &storagev1.Manifest{Hashes: slices.Sorted(maps.Keys(states))}
	indexes := map[[3]string]uint32{}
	for _, hash := range m.GetHashes() {
		state := states[hash]
		label := [3]string{state.FilterVersion, state.Repository, state.Branch}
		if _, known := indexes[label]; !known {
			indexes[label] = uint32(len(m.GetLabels()))
			m.Labels = append(m.Labels, &storagev1.RowLabel{FilterVersion: state.FilterVersion, Repository: state.Repository, Branch: state.Branch})
		}
		m.Digests, m.Placements = append(m.Digests, state.Digest), append(m.Placements, state.Placement)
		m.Times, m.LabelIndexes = append(m.Times, state.Time), append(m.LabelIndexes, indexes[label])
	}
	return m
}

func (d headDocument) states() (map[uint64]store.RowState, error) {
	m, err := store.Decode[storagev1.Manifest](d.Manifest)
	if err != nil {
		return nil, err
	}
	states := make(map[uint64]store.RowState, len(m.GetHashes()))
	for i, hash := range m.GetHashes() {
		label := m.GetLabels()[m.GetLabelIndexes()[i]]
		states[hash] = store.RowState{
			Digest: m.GetDigests()[i], Placement: m.GetPlacements()[i], Time: m.GetTimes()[i],
			FilterVersion: label.GetFilterVersion(), Repository: label.GetRepository(), Branch: label.GetBranch(),
		}
	}
	return states, nil
}

type turnDocument struct {
	labels
	Position int32  `json:"position"`
	Counted  bool   `json:"counted"`
	Time     int64  `json:"time"`
	Turn     []byte `json:"turn"`
	// Meter is indexed but not kept.
	Meter []object `json:"meter,omitempty"`
	// The terms are indexed but not kept, since the turn gives them again.
	Title  string `json:"title,omitempty"`
	Prompt string `json:"prompt,omitempty"`
	Body   string `json:"body,omitempty"`
	Extras string `json:"extras,omitempty"`
}

// textFields names the fields of a document.Document.
var textFields = [...]string{document.Title: "title", document.Prompt: "prompt", document.Body: "body", document.Extras: "extras"}

func newTurnDocument(key store.Key, row *store.Row) *turnDocument {
	terms := row.Document()
	d := &turnDocument{
		labels:   newLabels(kindTurn, key, row.Agent, row.SoleRepository, row.Digest),
		Position: row.Position, Counted: row.Counted(), Time: row.Time, Turn: row.Body, Meter: meterOf(key.Owner, row),
		Title: terms[document.Title], Prompt: terms[document.Prompt],
		Body: terms[document.Body], Extras: terms[document.Extras],
	}
	d.addPlace(row.Repository, row.Branch)
	return d
}

func (d turnDocument) turn() (*chroniclev1.Turn, error) {
	return store.DecodeTurn(d.Turn)
}

// placedIn returns the row's turn with its index set, or nil unless the head has it in that place
// and the filter allows the head. The index can be behind or ahead of a head, which has the last word.
func (d turnDocument) placedIn(head *storagev1.Head, f store.Filter) (*chroniclev1.Turn, error) {
	turn, err := d.turn()
	hashes := head.GetTurnHashes()
	if err != nil || d.Position < 0 || int(d.Position) >= len(hashes) || hashes[d.Position] != turn.GetHash() || !f.Allows(d.key(), head.GetSoleRepository()) {
		return nil, err
	}
	turn.Index = d.Position
	return turn, nil
}
