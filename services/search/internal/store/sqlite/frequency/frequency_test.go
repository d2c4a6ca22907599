package frequency

import (
	"database/sql"
	"testing"

	"github.com/stretchr/testify/require"
	"modernc.org/sqlite"
)

func TestFrequency(t *testing.T) {
	connector, err := sqlite.NewConnector(t.TempDir() + "/test.db")
	require.NoError(t, err)
	db := sql.OpenDB(Connector{connector})
	defer db.Close()
	_, err = db.Exec(`CREATE VIRTUAL TABLE notes USING fts5 (title, body, content = '');
		INSERT INTO notes (rowid, title, body) VALUES (1, 'red fox', 'a red hen and a red fox and a fox'), (2, 'red', 'owl')`)
	require.NoError(t, err)
	for query, want := range map[string]float64{`red`: 12, `hen`: 1, `"red fox"`: 11, `hen OR fox`: 13, `owl OR hen`: 1} {
		var got float64
		require.NoError(t, db.QueryRow(`SELECT frequency(notes, 10, 1) FROM notes WHERE notes MATCH ? AND rowid = 1`, query).Scan(&got))
		require.InDelta(t, want, got, 0, query)
	}
	var got float64
	require.NoError(t, db.QueryRow(`SELECT frequency(notes) FROM notes WHERE notes MATCH 'owl'`).Scan(&got))
	require.Zero(t, got, "a column without a weight counts for nothing")
}
