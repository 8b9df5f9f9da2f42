// Gives the tests a React Three Fiber root whose frames they advance by hand.

import { advance, createRoot, extend } from "@react-three/fiber";
import { StrictMode, createElement, useEffect } from "react";
import { Group } from "three";
import * as wayfolk from "wayfolk/react";

extend({ Group });

window.stage = async () => {
  const root = createRoot(document.body.appendChild(document.createElement("canvas")));
  await root.configure({ frameloop: "never", size: { width: 32, height: 32, top: 0, left: 0 } });
  let [store, time] = [undefined, 0];
  const stage = {
    ...wayfolk,
    h: createElement,
    effects: 0,
    show: (element) =>
      new Promise((resolve) => {
        store = root.render(
          createElement(StrictMode, null, element, createElement(Probe, { resolve, key: Math.random() })),
        );
      }),
    frames(count, seconds) {
      for (let frame = 0; frame < count; frame++) advance((time += seconds), true, store.getState());
    },
    get group() {
      return store.getState().scene.children[0];
    },
  };
  function Probe({ resolve }) {
    useEffect(() => {
      stage.effects++;
      resolve();
    }, [resolve]);
    return null;
  }
  return stage;
};
