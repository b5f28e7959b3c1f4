// Checks a Fliplog results tree with Go's checksum database packages, and no code of Fliplog's.
// It reads a claim as JSON on standard input, and exits 1 with the cause if any part is false.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

// A claim is what a log serves: a checkpoint, its tiles, leaves in it, and checkpoints before it.
type claim struct {
	Key        string
	Checkpoint string
	Tiles      tiles
	Earlier    []string
	Leaves     []struct {
		Index int64
		Text  string
		Path  tlog.RecordProof
	}
}

// tiles is a tlog.TileReader over tiles by their C2SP paths, which leave out the height.
type tiles map[string][]byte

func (tiles) Height() int                     { return 8 }
func (tiles) SaveTiles([]tlog.Tile, [][]byte) {}

func (served tiles) ReadTiles(wanted []tlog.Tile) ([][]byte, error) {
	var found [][]byte
	for _, tile := range wanted {
		path := strings.Replace(tile.Path(), "tile/8/", "tile/", 1)
		data, ok := served[path]
		if !ok {
			return nil, fmt.Errorf("%s is not served", path)
		}
		found = append(found, data)
	}
	return found, nil
}

// open verifies a checkpoint's signature, and reads its size and root.
func open(checkpoint string, verifier note.Verifier) tlog.Tree {
	opened, err := note.Open([]byte(checkpoint), note.VerifierList(verifier))
	must("note", err)
	lines := strings.Split(opened.Text, "\n")
	if len(lines) != 4 || lines[0] != verifier.Name() {
		must("note", fmt.Errorf("not a checkpoint of %s", verifier.Name()))
	}
	size, err := strconv.ParseInt(lines[1], 10, 64)
	must("note", err)
	root, err := tlog.ParseHash(lines[2])
	must("note", err)
	return tlog.Tree{N: size, Hash: root}
}

func must(part string, err error) {
	if err != nil {
		fmt.Printf("%s: %v\n", part, err)
		os.Exit(1)
	}
}

func main() {
	var given claim
	must("input", json.NewDecoder(os.Stdin).Decode(&given))
	verifier, err := note.NewVerifier(given.Key)
	must("key", err)
	tree := open(given.Checkpoint, verifier)
	hashes := tlog.TileHashReader(tree, given.Tiles)

	for _, leaf := range given.Leaves {
		hash := tlog.RecordHash([]byte(leaf.Text))
		must("inclusion", tlog.CheckRecord(leaf.Path, tree.N, tree.Hash, leaf.Index, hash))
		path, err := tlog.ProveRecord(tree.N, leaf.Index, hashes)
		must("tiles", err)
		must("tiles", tlog.CheckRecord(path, tree.N, tree.Hash, leaf.Index, hash))
	}
	for _, checkpoint := range given.Earlier {
		earlier := open(checkpoint, verifier)
		proof, err := tlog.ProveTree(tree.N, earlier.N, hashes)
		must("tiles", err)
		must("consistency", tlog.CheckTree(proof, tree.N, tree.Hash, earlier.N, earlier.Hash))
	}
	fmt.Printf("size %d, %d included, %d consistent\n", tree.N, len(given.Leaves), len(given.Earlier))
}
