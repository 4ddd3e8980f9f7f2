// A voice message. It records from the moment it is shown; `onEnd` is given the sound, or nothing.

import { Button, h, t, toast, useEffect, useRef, useState } from "../../kit.js";

const LONGEST_SECONDS = 120;

export function Recorder({ onEnd }) {
  const [seconds, setSeconds] = useState(null);
  const [recorder, sender] = [useRef(), useRef()];
  const finish = () => recorder.current.stop();

  useEffect(() => {
    let [stream, timer, gone] = [null, null, false];
    const release = () => stream?.getTracks().forEach((track) => track.stop());

    async function begin() {
      stream = await navigator.mediaDevices.getUserMedia({ audio: true });
      if (gone) return release();
      recorder.current = new MediaRecorder(stream);
      recorder.current.ondataavailable = ({ data }) => gone || onEnd(data);
      recorder.current.start();
      setSeconds(0);
      timer = setInterval(() => setSeconds((before) => before + 1), 1000);
    }
    begin().catch(() => {
      toast(t(navigator.mediaDevices ? "chat.no_microphone" : "chat.microphone_needs_https"), { kind: "error" });
      onEnd();
    });
    return () => {
      gone = true;
      clearInterval(timer);
      release();
    };
  }, []);
  useEffect(() => {
    if (seconds === 0) sender.current.focus();
    // At the limit it only pauses, since a microphone left on by mistake must not send anything.
    if (seconds === LONGEST_SECONDS) recorder.current.pause();
  }, [seconds]);

  const shown = Math.min(seconds ?? 0, LONGEST_SECONDS);
  const clock = `${Math.floor(shown / 60)}:${String(shown % 60).padStart(2, "0")}`;
  return [
    h(Button, { kind: "quiet", icon: "trash", label: t("chat.discard_recording"), onclick: () => onEnd() }),
    h("p.recording.grow", h("i"), t(shown < LONGEST_SECONDS ? "chat.listening" : "chat.recording_full"), h("span.amount.muted", clock)),
    h(Button, { ref: sender, kind: "primary", icon: "send", label: t("chat.send_recording"), disabled: seconds === null, onclick: finish }),
  ];
}
