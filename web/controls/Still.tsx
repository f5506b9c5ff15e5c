import { Component } from "preact";
import { store } from "../work/store";

/** What it holds is not drawn again until a drag ends. */
export class Still extends Component {
  shouldComponentUpdate(): boolean {
    return !store.dragging;
  }

  render() {
    return this.props.children;
  }
}
