// Plays greedy on 6x6 with Go's default client, and prints the match's id.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"strings"
)

type answer struct {
	MatchID string
	Turns   []struct {
		Result any
		View   struct {
			TurnNumber int
			ValidMoves [][2]int
		}
	}
}

func main() {
	match := ask("POST", "/v1/seeks", `{"opponent": "greedy", "size": 6}`).MatchID
	for {
		for _, turn := range ask("GET", "/v1/turns?wait=30&match="+match, "").Turns {
			if turn.Result != nil {
				fmt.Println(match)
				return
			}
			square := turn.View.ValidMoves[0]
			path := fmt.Sprintf("/v1/matches/%s/actions?turnNumber=%d", match, turn.View.TurnNumber)
			ask("POST", path, fmt.Sprintf(`{"type": "move", "row": %d, "col": %d}`, square[0], square[1]))
		}
	}
}

func ask(method, path, body string) (decoded answer) {
	request, err := http.NewRequest(method, os.Getenv("FLIPLOG_URL")+path, strings.NewReader(body))
	check(err)
	request.Header.Set("Authorization", "Bearer "+os.Getenv("FLIPLOG_TOKEN"))
	response, err := http.DefaultClient.Do(request)
	check(err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	check(err)
	if response.StatusCode >= 300 {
		log.Fatalf("%s %s: %s", method, path, text)
	}
	check(json.Unmarshal(text, &decoded))
	return decoded
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
